import { spawn } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { createProject } from '../../support/project.js';
import { paintPng } from '../../support/sprites.js';
import { findTool } from '../../support/system.js';

const DOLPHIN_SETTINGS = {
  'user/Config/Dolphin.ini':
    '[Analytics]\nEnabled=False\nPermissionAsked=True\n[Core]\nCPUThread=False\nEmulationSpeed=0\n[Interface]\nUsePanicHandlers=False\n[DSP]\nBackend=No Audio Output\n',
  'user/Config/GFX.ini': '[Hacks]\nEFBAccessEnable=True\n',
  'user/Config/Logger.ini': '[Options]\nWriteToFile=True\nVerbosity=4\n[Logs]\nOSREPORT=True\n',
  'user/Logs/.keep': '',
};

/** Boots a DOL, and returns what it logged. Dolphin never exits by itself. */
async function boot(dol) {
  const home = createProject(DOLPHIN_SETTINGS);
  const options = ['-u', home.path('user'), '-p', 'x11', '-v', 'Software Renderer', '-e', dol];
  const child = spawn(findTool('xvfb-run'), ['-a', findTool('dolphin-emu-nogui'), ...options], {
    cwd: home.root,
    detached: true,
    stdio: 'ignore',
  });
  const file = home.path('user/Logs/dolphin.log');
  const log = () => (existsSync(file) ? readFileSync(file, 'latin1') : '');
  try {
    await expect.poll(log, { timeout: 120_000, interval: 200 }).toContain('FINISHED');
    return log();
  } finally {
    process.kill(-child.pid, 'SIGTERM');
    await setTimeout(300);
    try {
      process.kill(-child.pid, 'SIGKILL');
    } catch {}
  }
}

/** The RGBA pixels that were drawn for one level of a texture, row by row. */
function drawn(log, name, level = 0) {
  const rows = log.matchAll(new RegExp(`ROW ${name}\\.tpl 0000000${level}((?: [\\da-f]{8})+)`, 'g'));
  return [...rows].map(([, row]) =>
    row
      .trim()
      .split(' ')
      .map((pixel) => [...Buffer.from(pixel, 'hex')]),
  );
}

const paint = (width, height, pixel) =>
  Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => pixel(x, y)));

// Neither side is a whole number of tiles, and every channel differs.
const WIDTH = 21;
const HEIGHT = 11;
const varied = (x, y) => [x * 12, 250 - y * 23, (x * 53 + y * 101) % 256, (x * 11 + y * 3 + 4) % 256];
const opaque = (x, y) => [...varied(x, y).slice(0, 3), 255];
const mixed = (x, y) => (y % 2 ? opaque(x, y) : varied(x, y));
const fewColours = (count) => (x, y) => {
  const index = (x + 3 * y) % count;
  return [(index * 37) % 256, (index * 91) % 256, index, 255];
};
const cutOut = (x, y) => [40 + x * 5 + y * 4, 200 - x * 4 - y * 3, 90, (x + 2 * y) % 7 ? 255 : 0];
const grey = ([red, green, blue]) => Math.round((red + green + blue) / 3);
const asIntensity = (pixel) => Array(4).fill(grey(pixel));
const asGreyAndAlpha = (pixel) => [...Array(3).fill(grey(pixel)), pixel[3]];

/** By name: the format, the source, how the console should show it, and the error allowed in each channel. */
const CASES = {
  i4: { format: 'i4', pixel: opaque, shown: asIntensity, error: [8, 8, 8, 8] },
  i8: { format: 'i8', pixel: opaque, shown: asIntensity, error: [0, 0, 0, 0] },
  ia4: { format: 'ia4', pixel: varied, shown: asGreyAndAlpha, error: [8, 8, 8, 8] },
  ia8: { format: 'ia8', pixel: varied, shown: asGreyAndAlpha, error: [0, 0, 0, 0] },
  rgb565: { format: 'rgb565', pixel: opaque, error: [4, 2, 4, 0] },
  rgb5a3: { format: 'rgb5a3', pixel: mixed, error: [8, 8, 8, 18] },
  rgba8: { format: 'rgba8', pixel: varied, error: [0, 0, 0, 0] },
  ci4: { format: 'ci4', pixel: fewColours(16), error: [4, 2, 4, 0] },
  ci8: { format: 'ci8', pixel: fewColours(50), error: [4, 2, 4, 0] },
  ci8_alpha: { format: 'ci8', pixel: mixed, error: [8, 8, 8, 18] },
  ci8_grey: { format: 'ci8', pixel: (x, y) => asGreyAndAlpha(varied(x, y)), error: [0, 0, 0, 0] },
  cmpr: { format: 'cmpr', pixel: (x, y) => [...cutOut(x, y).slice(0, 3), 255], error: [8, 8, 8, 0] },
  cmpr_cutout: { format: 'cmpr', pixel: cutOut, error: [10, 10, 10, 0] },
};

/** The largest error in each channel. Colour does not count where nothing is shown. */
function worstErrors(rows, expected) {
  expect([rows.length, rows[0]?.length]).toEqual([expected.length, expected[0].length]);
  const pixels = rows.flat();
  const errorIn = (channel) => (wanted, at) =>
    channel < 3 && wanted[3] === 0 ? 0 : Math.abs(wanted[channel] - pixels[at][channel]);
  return [0, 1, 2, 3].map((channel) => Math.max(...expected.flat().map(errorIn(channel))));
}

test.each(['gamecube', 'wii'])(
  'Dolphin boots a packaged %s game, and draws each TPL format and mip',
  async (target) => {
    const project = createProject({ 'kiln.toml': '[package]\nname = "Probe"\n' });
    cpSync(fileURLToPath(new URL('probe', import.meta.url)), project.root, { recursive: true });
    for (const [name, { format, pixel }] of Object.entries(CASES)) {
      project.write({
        [`assets/${name}.png`]: paintPng(WIDTH, HEIGHT, pixel),
        [`assets/${name}.png.import.toml`]: `tpl_format = "${format}"`,
      });
    }
    const halves = (side) => (x) => (x < side / 2 ? [255, 0, 0, 255] : [0, 0, 255, 255]);
    for (const format of ['rgba8', 'cmpr', 'ci4']) {
      project.write({
        [`assets/mips_${format}.png`]: paintPng(16, 8, halves(16)),
        [`assets/mips_${format}.png.import.toml`]: `tpl_format = "${format}"\ngenerate_mipmaps = true`,
      });
    }
    const { status, stderr } = project.kiln('package', '--target', target, '--embedded');
    expect(status, stderr).toBe(0);

    const log = await boot(project.path(`dist/${target}/Probe.dol`));
    expect(log).toContain(`CONSOLE ${target}`);
    for (const [name, { pixel, shown = (same) => same, error }] of Object.entries(CASES)) {
      const errors = worstErrors(
        drawn(log, name),
        paint(WIDTH, HEIGHT, (x, y) => shown(pixel(x, y))),
      );
      for (const channel of error.keys())
        expect.soft(errors[channel], `${name}: ${errors}`).toBeLessThanOrEqual(error[channel]);
    }
    for (const format of ['rgba8', 'cmpr', 'ci4']) {
      for (const level of [0, 1, 2, 3]) {
        const expected = paint(16 >> level, 8 >> level, halves(16 >> level));
        expect.soft(drawn(log, `mips_${format}`, level), `${format} level ${level}`).toEqual(expected);
      }
    }
    expect(drawn(log, 'mips_rgba8', 4)).toEqual([[[188, 0, 188, 255]]]);
  },
);
