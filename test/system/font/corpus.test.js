import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Blob, Face, Font, Buffer as ShapeBuffer, shape } from 'harfbuzzjs';
import { expect, test } from 'vitest';
import { toSfnt } from '../../../src/media/font/font-file.ts';
import { kerningOf } from '../../../src/media/font/kerning.ts';
import { renderGlyph } from '../../../src/media/font/render-glyph.ts';
import { openTypeface, outlineOf } from '../../../src/media/font/typeface.ts';
import { createProject } from '../../support/project.js';
import { runTool, SYSTEM_PYTHON, shared } from '../../support/system.js';
import { sampleField } from '../../unit/font/sample-field.js';

const FOLDERS = ['game2d/fonts', 'formats/font'].map((folder) => shared(`corpus/${folder}`));
const isFont = (name) => /\.(ttf|otf|woff2?)$/.test(name);
const FONTS = FOLDERS.flatMap((folder) =>
  readdirSync(folder)
    .filter(isFont)
    .map((name) => ({ name, bytes: readFileSync(`${folder}/${name}`) })),
);
const pointsOf = (text) => [...text].map((character) => character.codePointAt(0));

function corpusProject(config) {
  const project = createProject({ 'kiln.toml': config });
  for (const folder of FOLDERS) cpSync(folder, project.path('assets'), { recursive: true });
  return project;
}

test('every font of the corpus bakes', () => {
  const project = corpusProject('[font]\noutput_format = "mtsdf"\ncharset = "latin1"');
  project.build();
  expect(FONTS).toHaveLength(10);
  for (const { name } of FONTS) expect(project.manifest().assets[name].meta.glyphs, name).toBeGreaterThan(90);
});

test('FreeType draws a subset WOFF2 as it draws the source, at the weight asked for', () => {
  const project = corpusProject(`[font]\noutput_format = "woff2"\ncharacters = "Rag"
[[rule]]\nmatch = "Inter*"\nfont = { axes = { wght = 900 } }`);
  project.build();
  const script = `
import sys
from PIL import ImageFont
for source, output in zip(sys.argv[1::2], sys.argv[2::2]):
    before, after = (ImageFont.truetype(path, 200, layout_engine=ImageFont.Layout.BASIC) for path in (source, output))
    if 'Inter' in source:
        before.set_variation_by_axes([axis['maximum'] if axis['maximum'] == 900 else axis['default'] for axis in before.get_variation_axes()])
    print(sum(after.getmask('Rag')) / sum(before.getmask('Rag')))`;
  const { assets } = project.manifest();
  const paths = FONTS.flatMap(({ name }) =>
    [`assets/${name}`, `build/assets/${assets[name].files[0]}`].map(project.path),
  );
  const ratios = runTool(SYSTEM_PYTHON, ['-c', script, ...paths])
    .trim()
    .split('\n')
    .map(Number);
  expect(ratios).toHaveLength(FONTS.length);
  for (const ratio of ratios) expect(Math.abs(ratio - 1)).toBeLessThan(0.02);
  for (const { name, bytes } of FONTS)
    expect(project.output(assets[name].files[0]).length).toBeLessThan(bytes.length / 3);
});

test.each(FONTS)('$name: kerning equals shaping each pair by itself', async ({ bytes }) => {
  const font = new Font(new Face(new Blob(await toSfnt(bytes))));
  const points = pointsOf('AVTPLYWoay.,71 "АУГаΑΥトノ').filter((point) => font.nominalGlyph(point));
  const pairs = kerningOf(await openTypeface(bytes), points);
  const scriptOf = (point) =>
    ['Latn', 'Cyrl', 'Grek', 'Kana'].find((name) => RegExp(`\\p{sc=${name}}`, 'u').test(String.fromCodePoint(point)));
  for (const first of points) {
    for (const second of points) {
      if (new Set([first, second].map(scriptOf).filter(Boolean)).size > 1) continue;
      const buffer = new ShapeBuffer();
      buffer.addCodePoints([first, second]);
      buffer.guessSegmentProperties();
      shape(font, buffer);
      const [a, b] = buffer.getGlyphPositions();
      const expected = a.xAdvance + b.xOffset - font.glyphHAdvance(font.nominalGlyph(first));
      const advance = pairs.find((pair) => pair.first === first && pair.second === second)?.advance ?? 0;
      expect(Math.abs(advance * font.face.upem - expected), String.fromCodePoint(first, second)).toBeLessThanOrEqual(
        0.5,
      );
    }
  }
});

const require = createRequire(import.meta.url);

test.each(FONTS)("$name: fields agree with msdfgen's near the outline", async ({ bytes }) => {
  const msdfgen = await require('msdfgen-wasm').Msdfgen.create(readFileSync(require.resolve('msdfgen-wasm/wasm')));
  msdfgen.loadFont(await toSfnt(bytes), pointsOf('ARWQaegkm48&@%éÅ漢鬱あ'));
  const typeface = await openTypeface(bytes);
  let near = 0;
  let apart = 0;
  for (const glyph of msdfgen.glyphs) {
    const outline = outlineOf(typeface, typeface.font.nominalGlyph(glyph.unicode));
    const ours = renderGlyph({ outline, scale: 48 / typeface.unitsPerEm, style: 'msdf', range: 4 });
    const { width, height, left, top } = ours;
    const frame = { width, height, scale: 48, range: 4 / 48, xTranslate: -left / 48, yTranslate: (height - top) / 48 };
    const bitmap = msdfgen.generateBitmap(glyph, { ...frame, edgeColoring: 'inktrap', edgeThresholdAngle: 3 });
    const theirs = { width, data: new Uint8Array(bitmap.buffer) };
    for (let y = 0.6; y < height - 0.6; y += 0.37) {
      for (let x = 0.6; x < width - 0.6; x += 0.37) {
        const [a, b] = [ours, theirs].map((image) => (sampleField(image, x, y) / 255 - 0.5) * 4);
        if (Math.abs(a) > 0.5 && Math.abs(b) > 0.5 && a * b > 0) continue;
        near++;
        if (Math.abs(a - b) > 0.25) apart++;
      }
    }
  }
  expect(near).toBeGreaterThan(5000);
  expect(apart / near).toBeLessThan(0.02);
});
