import { PNG } from 'pngjs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import decompress from 'woff2-encoder/decompress';
import { createProject, listFiles } from '../../support/project.js';
import { blob, box, buildFont, buildWoff } from './build-font.js';
import { sampleField } from './sample-field.js';

const SHAPES = {
  ' ': [],
  A: [box(125, 0, 875, 750)],
  V: [blob(0, 0, 800, 800)],
  m: [box(0, 0, 200, 500), box(0, 300, 900, 500), box(700, 0, 900, 500)],
  é: [box(0, 0, 400, 400)],
};
const FONT = buildFont(SHAPES, { kerning: { AV: -125 } });
const EXTRA = buildFont({ A: [box(0, 0, 100, 100)], 漢: [box(0, 0, 500, 500)], '😀': [blob(0, 0, 900, 900)] });

function bake(settings, files = {}, format = 'msdf') {
  return createProject({
    'assets/ui.ttf': FONT,
    'kiln.toml': `[font]\noutput_format = "${format}"\n${settings}`,
    ...files,
  });
}
const layoutOf = (project, name = 'ui.json') => JSON.parse(project.output(name));
const charactersOf = (project) => String.fromCodePoint(...layoutOf(project).glyphs.map(({ unicode }) => unicode));

/** A glyph's distance in pixels at a point in ems, found only through the JSON layout. */
function fieldOf(project, character) {
  const { glyphs, pages, atlas } = layoutOf(project);
  const { planeBounds, atlasBounds, page } = glyphs.find(({ unicode }) => unicode === character.codePointAt(0));
  const image = PNG.sync.read(project.output(pages[page]));
  return (x, y) => {
    const column = atlasBounds.left + (x - planeBounds.left) * atlas.size;
    const row = atlas.height - atlasBounds.bottom - (y - planeBounds.bottom) * atlas.size;
    return (sampleField(image, column, row) / 255 - 0.5) * atlas.distanceRange;
  };
}

test('fonts ship untouched by default, and a cut one fails by name', () => {
  const project = createProject({
    'assets/ui.ttf': FONT,
    'assets/cut.ttf': FONT.subarray(0, -40),
    'assets/no.otf': '',
  });
  const { status, diagnostics } = project.tryBuild();
  expect(status).toBe(1);
  expect(diagnostics.map(({ file }) => file).sort()).toEqual(['cut.ttf', 'no.otf']);
  expect(project.output('ui.ttf')).toEqual(FONT);
});

test('both descriptors place the outline, and carry GPOS kerning', () => {
  const project = bake('characters = "AV "\nbmfont = "text"');
  project.build();
  expect(project.manifest().assets['ui.ttf'].files).toEqual(['ui.json', 'ui.png', 'ui.fnt']);
  const { atlas, metrics, kerning, glyphs } = layoutOf(project);
  expect(atlas).toMatchObject({ type: 'msdf', size: 48, distanceRange: 4 });
  expect(metrics).toMatchObject({ ascender: 0.8, descender: -0.2, lineHeight: 1.1 });
  expect(kerning).toEqual([{ unicode1: 65, unicode2: 86, advance: -0.125 }]);
  expect(glyphs[0]).toEqual({ unicode: 32, advance: 1 });
  expect(fieldOf(project, 'A')(0.125, 0.4)).toBeCloseTo(0, 1);
  expect(fieldOf(project, 'A')(0.5, 0.75 - 1 / 48)).toBeCloseTo(1, 1);
  const text = project.output('ui.fnt').toString();
  expect(text).toMatch(/^char id=65 .* width=40 height=40 xoffset=4 yoffset=0 xadvance=48 /m);
  expect(text).toContain('kerning first=65 second=86 amount=-6\n');
});

test('a WOFF with an old kern table bakes like the TTF', () => {
  const woff = buildWoff(SHAPES, { kerning: { AV: -125 }, legacyKerning: true });
  const project = bake('characters = "AV"', { 'assets/old.woff': woff });
  project.build();
  expect(project.output('old.png')).toEqual(project.output('ui.png'));
  expect(layoutOf(project, 'old.json').kerning).toEqual(layoutOf(project).kerning);
});

test('a glyph is the same alone as in a set, and adding a character caches one more glyph', () => {
  const project = bake('characters = "m"');
  const samples = () => {
    const field = fieldOf(project, 'm');
    return Array.from({ length: 50 }, (_, step) => field(step / 56, step / 100).toFixed(2));
  };
  const filesAddedBy = (characters) => {
    const before = listFiles(project.path('.kiln')).length;
    project.write({ 'kiln.toml': `[font]\noutput_format = "msdf"\ncharacters = "${characters}"` });
    project.build();
    return listFiles(project.path('.kiln')).length - before;
  };
  project.build();
  const alone = samples();
  expect(fieldOf(project, 'm')(0.1, 0.3)).toBeGreaterThan(1.9);
  const forTwo = filesAddedBy('mAV');
  expect(filesAddedBy('mAVé')).toBeLessThan(forTwo);
  expect(samples()).toEqual(alone);
});

test('a fallback supplies what the font lacks, and the rest is reported by name', () => {
  const project = bake('characters = "A漢😀Ω"\nfallback = "./extra.ttf"', { 'assets/extra.ttf': EXTRA });
  const { diagnostics } = project.build();
  expect(charactersOf(project)).toBe('A漢😀');
  expect(fieldOf(project, 'A')(0.5, 0.5)).toBeGreaterThan(1.9);
  expect(project.output('ui.fnt').toString()).toContain('<char id="128512" ');
  expect(diagnostics).toContainEqual({
    severity: 'warning',
    file: 'ui.ttf',
    message: 'the font has no glyph for "Ω" (U+03A9)',
  });
});

test('characters are gathered from text files however they were saved, and follow edits', () => {
  const project = bake('charset = []\ntext_files = "text/**"', { 'assets/text/a.txt': '\ufeffAe\u0301\r\n' });
  project.build();
  expect(charactersOf(project)).toBe('Aé');
  project.write({ 'assets/text/b.json': '"\\u0056"' });
  project.build();
  expect(charactersOf(project)).toBe('AVé');
});

test('descriptors name every page by its hashed name', () => {
  const project = bake('characters = "AVm"\nmax_size = 50\n[pipeline]\nhash_names = true');
  project.build();
  const [json, ...others] = project.manifest().assets['ui.ttf'].files;
  const pages = others.slice(0, -1);
  expect(pages).toHaveLength(3);
  expect(pages).not.toContain('ui-0.png');
  expect(layoutOf(project, json).pages).toEqual(pages);
  for (const page of pages) expect(project.output(others.at(-1)).toString()).toContain(`file="${page}"`);
});

test('texture settings never change the values of a distance field', async () => {
  const plain = bake('characters = "AV"');
  const texture =
    'output_format = "webp"\nquality = 5\nmax_size = 8\ncompression = "bc1"\ngenerate_mipmaps = true\nalpha_bleed = true';
  const lossy = bake(`characters = "AV"\n[texture]\n${texture}`);
  plain.build();
  lossy.build();
  expect(lossy.outputs()).toEqual(['ui.fnt', 'ui.json', 'ui.webp']);
  expect(await sharp(lossy.output('ui.webp')).ensureAlpha().raw().toBuffer()).toEqual(
    PNG.sync.read(plain.output('ui.png')).data,
  );
});

test('WOFF2 keeps every glyph unless characters are named', async () => {
  const { Blob, Face } = await import('harfbuzzjs');
  for (const [settings, expected] of [
    ['', ' AVmé'],
    ['characters = "VA"', 'AV'],
  ]) {
    const project = bake(settings, {}, 'woff2');
    project.build();
    const face = new Face(new Blob(await decompress(project.output('ui.woff2'))));
    expect(String.fromCodePoint(...face.collectUnicodes())).toBe(expected);
    expect(face.getTableFeatureTags('GPOS')).toEqual(['kern']);
  }
});

test.each([
  ['axes = { wght = 700 }', 'no "wght" axis'],
  ['characters = "Ω"', 'none of the characters'],
  ['characters = "A"\nmax_size = 16', 'raise max_size'],
  ['text_files = "texts/*"', 'text_files matches no source'],
  ['fallback = "gone.ttf"', 'gone.ttf'],
])('%j is an error', (settings, message) => {
  const { status, diagnostics } = bake(settings).tryBuild();
  expect(status).toBe(1);
  expect(diagnostics.find(({ severity }) => severity === 'error').message).toContain(message);
});
