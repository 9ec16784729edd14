import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { duration, ratioRow, scratch, shared, timeKiln, timeProcess } from '../harness.js';

const LATIN = [
  'game2d/fonts/Lato-Regular.ttf',
  'game2d/fonts/kenvector_future.ttf',
  'formats/font/JetBrainsMono-Regular.ttf',
];
const JAPANESE = 'formats/font/noto-sans-jp-japanese-400-normal.woff2';
const CJK_GLYPHS = 3000;

// All three fonts in one process, with Kiln's defaults: printable ASCII, 48 pixels, range 4, kerning.
const PEER = `
const { readdirSync, writeFileSync } = require('node:fs');
const generate = require('@pixi/msdf-bmfont-xml');
const options = { fieldType: 'msdf', fontSize: 48, distanceRange: 4, texturePadding: 2, smartSize: true };
for (const name of readdirSync('assets')) {
  generate('assets/' + name, { ...options, textureSize: [2048, 2048] }, (error, pages, font) => {
    if (error) throw error;
    pages.forEach(({ texture }, page) => writeFileSync(name + page + '.png', texture));
    writeFileSync(name + '.fnt', font.data);
  });
}`;

function project(name, fonts, files) {
  const folder = scratch(name, files);
  mkdirSync(join(folder, 'assets'));
  for (const font of fonts) copyFileSync(shared(`corpus/${font}`), join(folder, 'assets', basename(font)));
  return folder;
}

async function ideographs() {
  const { Blob, Face } = await import('harfbuzzjs');
  const { default: decompress } = await import('woff2-encoder/decompress');
  const face = new Face(new Blob(await decompress(readFileSync(shared(`corpus/${JAPANESE}`)))));
  return [...face.collectUnicodes()].filter((point) => point >= 0x4e00).map((point) => String.fromCodePoint(point));
}

export default async function* fonts() {
  const latin = project('fonts', LATIN, { 'kiln.toml': '[font]\noutput_format = "msdf"\n', 'peer.cjs': PEER });
  const kiln = timeKiln(latin, { cold: true });
  const peer = timeProcess([process.execPath, 'peer.cjs'], { cwd: latin });
  yield ratioRow('ASCII MSDF of three fonts', kiln, '@pixi/msdf-bmfont-xml', peer, 2);

  const characters = await ideographs();
  const config = (count) => `[font]\noutput_format = "msdf"\ncharacters = "${characters.slice(0, count).join('')}"\n`;
  const cjk = project('fonts-cjk', [JAPANESE], { 'kiln.toml': config(CJK_GLYPHS) });
  const single = timeKiln(cjk, { cold: true, runs: 3, args: ['build', '--json', '-j', '1'] });
  const pooled = timeKiln(cjk, { cold: true, runs: 3 });
  const cores = pooled.cpuSeconds / pooled.seconds;
  yield {
    work: '3,000 CJK glyphs, MSDF',
    kiln: duration(pooled.seconds),
    peer: `one job ${duration(single.seconds)}`,
    result: `${cores.toFixed(1)} cores busy`,
    target: '1.5 cores, and faster than one job',
    met: cores >= 1.5 && pooled.seconds < single.seconds,
  };

  const before = (run) => writeFileSync(join(cjk, 'kiln.toml'), config(CJK_GLYPHS + 1 + run));
  const added = timeKiln(cjk, { runs: 3, before });
  yield { work: 'The same, with one character added', kiln: duration(added.seconds), peer: '', result: '', target: '' };
}
