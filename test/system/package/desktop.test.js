import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, onTestFinished, test } from 'vitest';
import { AWKWARD_FILE_NAME, AWKWARD_NAME, copyExample, createGame, installBun } from '../../support/packaging.js';
import { REPOSITORY, temporaryFolder } from '../../support/project.js';
import { runTool, SYSTEM_PYTHON } from '../../support/system.js';
import { runOnWine } from '../../support/wine.js';

function scriptGame(...platforms) {
  const game = createGame(
    { name: AWKWARD_NAME, version: '2.5.1', icon: 'icon.png' },
    {
      'icon.png': readFileSync(join(REPOSITORY, 'examples/lantern/icon.png')),
      'assets/hello.txt': 'hello '.repeat(100),
      'library.js': 'if (import.meta.main) console.log("the library ran");',
      'main.ts': `import './library.js'; import { basename } from 'node:path'; import { open } from 'kiln-pipeline/runtime';
        const text: string = await (await open()).text('hello.txt');
        if (import.meta.main) console.log(basename('a/b'), text.slice(0, 5), text.length);`,
    },
  );
  installBun(game, 'linux-x64', ...platforms);
  return game;
}

test('a script becomes one Linux executable, which is compiled again only when it must be', () => {
  const game = scriptGame();
  const runAlone = ({ product }) => {
    const cwd = temporaryFolder();
    copyFileSync(product, join(cwd, 'game'));
    return runTool('./game', [], { cwd, env: {} });
  };
  const first = game.package('linux');
  expect(first.files).toEqual([AWKWARD_FILE_NAME, `${AWKWARD_FILE_NAME}.png`]);
  expect(runAlone(first)).toBe('b hello 600\n');
  expect(game.package('linux').stderr).toContain('compile: skipped');
  game.write({ 'assets/hello.txt': 'adieu' });
  expect(runAlone(game.package('linux'))).toBe('b adieu 5\n');
  expect(game.kiln('run').stdout).toBe('b adieu 5\n');
  expect(game.read('dist/linux/assets/hello.txt').toString()).toBe('adieu');
});

test('a missing runtime is named with its install command', () => {
  const { stderr } = scriptGame().tryPackage('windows');
  expect(stderr).toContain('npm install --force --prefix ".kiln/runtimes" @oven/bun-windows-x64@1.5.0');
});

test('the Windows executable runs, and carries the name, version and icon', () => {
  const { product } = scriptGame('windows-x64').package('windows');
  expect(runOnWine(product)).toBe('b hello 600\n');
  const cwd = temporaryFolder();
  copyFileSync(product, join(cwd, 'game.exe'));
  const resources = runTool('x86_64-w64-mingw32-windres', ['-i', 'game.exe', '-O', 'rc'], { cwd });
  expect(resources).toMatch(/FILEVERSION 2, 5, 1, 0/);
  expect(resources).toMatch(/"ProductName", L?"Zo.*'s ""Big"" <\/script>/);
  expect(resources).toContain('Has 4 elements');
});

/** Whether every page of a Mach-O file has the hash that its code signature gives. */
function hasValidSignature(file) {
  const CODE_SIGNATURE = 0x1d;
  let command = 32;
  while (file.readUInt32LE(command) !== CODE_SIGNATURE) command += file.readUInt32LE(command + 4);
  const blob = file.subarray(file.readUInt32LE(command + 8));
  const directory = blob.subarray(blob.readUInt32BE(16));
  const [hashes, pages, limit] = [16, 28, 32].map((field) => directory.readUInt32BE(field));
  const pageSize = 2 ** directory[39];
  expect(pages).toBe(Math.ceil(limit / pageSize));
  return Array.from({ length: pages }).every((_, page) => {
    const hash = createHash('sha256').update(file.subarray(page * pageSize, Math.min(limit, (page + 1) * pageSize)));
    return hash.digest().equals(directory.subarray(hashes + page * 32, hashes + page * 32 + 32));
  });
}

test('the macOS app has a signed executable, a readable description and an icon', () => {
  const game = scriptGame('darwin-aarch64');
  const { product } = game.package('macos');
  const cwd = game.path(`dist/macos/${AWKWARD_FILE_NAME}.app/Contents`);
  const script = `import json, plistlib; from PIL import Image
icon = Image.open("Resources/icon.icns"); icon.load()
print(json.dumps([plistlib.load(open("Info.plist", "rb")), icon.size]))`;
  const [plist, iconSize] = JSON.parse(runTool(SYSTEM_PYTHON, ['-c', script], { cwd }));
  expect(plist).toMatchObject({ CFBundleName: AWKWARD_NAME, CFBundleShortVersionString: '2.5.1' });
  expect([product, iconSize]).toEqual([join(cwd, 'MacOS', plist.CFBundleExecutable), [512, 512]]);
  expect(hasValidSignature(readFileSync(product))).toBe(true);
});

/** The environment for a program on a screen of its own. */
async function startDisplay() {
  const display = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '960x540x24'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  onTestFinished(() => display.kill());
  const DISPLAY = `:${String(await once(display.stdout, 'data')).trim()}`;
  return {
    ...process.env,
    DISPLAY,
    HOME: temporaryFolder(),
    LC_ALL: 'C.UTF-8',
    GTK_A11Y: 'none',
    GSK_RENDERER: 'cairo',
  };
}

test('what a window saves is there at its next start', async () => {
  const page =
    '<script>localStorage.runs = Number(localStorage.runs ?? 0) + 1; kilnQuit(40 + Number(localStorage.runs))</script>';
  const game = createGame({ name: 'Saver' }, { 'index.html': page, 'assets/a.txt': 'a' });
  installBun(game, 'linux-x64');
  const { product } = game.package('linux', '--dev');
  const options = { env: await startDisplay(), timeout: 90_000 };
  expect([1, 2].map(() => spawnSync(product, options).status)).toEqual([41, 42]);
});

test('the example opens in a window with its name', async () => {
  const game = copyExample('lantern');
  game.write({
    'kiln.toml': game
      .read('kiln.toml')
      .toString()
      .replace('"Lantern"', () => JSON.stringify(AWKWARD_NAME)),
  });
  installBun(game, 'linux-x64');
  const { product } = game.package('linux');

  const env = await startDisplay();
  const window = spawn(product, [], { env, stdio: ['ignore', 'ignore', 'inherit'], detached: true });
  onTestFinished(() => void (window.exitCode ?? window.signalCode ?? process.kill(-window.pid)));

  const moon = () => {
    const screen = PNG.sync.read(spawnSync('import', ['-window', 'root', 'png:-'], { env }).stdout);
    return screen.data.subarray((115 * screen.width + 800) * 4).toString('hex', 0, 3);
  };
  await expect.poll(moon, { interval: 1500, timeout: 90_000 }).toBe('fff3d6');
  expect(runTool('xwininfo', ['-root', '-tree'], { env })).toContain(AWKWARD_NAME);
});

test('the C example runs on Windows, built through mingw by CMake and by make', () => {
  const game = copyExample('c');
  const output = runOnWine(game.package('windows', '--embedded').product);
  expect(output).toMatch(/^Maze 1\.0\.0\n#{17}\n.*flame\.tga is a 28x32 PNG\n$/s);

  // The objects that a Linux build leaves must not pass for up to date.
  game.write({
    'kiln.toml': '[package]\nname = "Maze"\nentry = "Makefile"\n',
    Makefile: 'CFLAGS = -IGenerated\nmaze: main.o Generated/EmbeddedAssets.o\n\t$(CC) $^ -o $@ $(LDFLAGS)\n',
  });
  expect(runTool(game.package('linux').product, [])).toBe(output);
  expect(runOnWine(game.package('windows').product)).toBe(output);
});
