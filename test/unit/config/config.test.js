import { describe, expect, test } from 'vitest';
import { build, initProject, withProject } from '../../../dist/index.js';
import { createProject, listFiles } from '../../support/project.js';
import { PAGE_PLUGIN, png } from '../build/fixtures.js';

test('settings resolve in order: table, profile, rules, sidecar', () => {
  const project = createProject({
    'plugins/page.js': PAGE_PLUGIN,
    'kiln.toml': `[page]\ntitle = "table"
      [[rule]]\nmatch = "ui (2)/**"\npage = { title = "early rule" }
      [[rule]]\nmatch = ["ui (2)/b.*", "ui (2)/c.*"]\npage = { title = "late rule" }
      [profile.low]\npage = { title = "profile" }`,
    ...Object.fromEntries(['top', 'ui (2)/a', 'ui (2)/b', 'ui (2)/c'].map((name) => [`assets/${name}.page`, ''])),
    'assets/ui (2)/c.page.import.toml': '\uFEFFtitle = "sidecar"\r\n',
  });
  const titles = (folder) =>
    listFiles(project.path(folder))
      .filter((path) => path.endsWith('.html'))
      .map((path) => String(project.read(`${folder}/${path}`)));
  project.build();
  project.build('--profile', 'low');
  expect(titles('build/assets')).toEqual(['table', 'early rule', 'late rule', 'sidecar']);
  expect(titles('build/assets-low')).toEqual(['profile', 'early rule', 'late rule', 'sidecar']);
});

test('a table beats the preset', async () => {
  const project = createProject({ 'assets/a.txt': '', 'kiln.toml': '[texture]\noutput_format = "bmp"' });
  await withProject({ cwd: project.root, preset: 'web' }, async ({ config, registry }) => {
    expect(registry.byName('texture').presets.web.output_format).not.toBe('bmp');
    expect(config.settings.at('a.png').of(registry.byName('texture')).output_format).toBe('bmp');
  });
});

describe('a mistake in the config is named with its line', () => {
  test.each([
    ['[pipeline]\nsource_dr = "x"', /kiln.toml:2: unknown key "pipeline.source_dr" \(did you mean "source_dir"\?\)/],
    ['\r\n[textrue]\r\nmax_size = 1', /kiln.toml:2: unknown key "textrue" \(did you mean "texture"\?\)/],
    ['[texture]\n\noutput_format = "wepb"', /kiln.toml:3: texture.output_format: expected .*\(did you mean "webp"\?\)/],
    ['[pipeline]\nignore = [\n"a",\n]\nhash_names = "yes"', /kiln.toml:5: pipeline.hash_names: expected boolean/],
    [
      '[[rule]]\nmatch = "a"\n[[rule]]\nmatch = "b"\ntexture = { max_sise = 1 }',
      /kiln.toml:5: .*did you mean "max_size"/,
    ],
    ['[[rule]]\ntexture = {}', /kiln.toml:1: a rule needs "match"/],
    ['[[rule]]\nmatch = "a"\ncache = {}', /kiln.toml:3: \[cache\] is for the whole project/],
    ['[profile.unused]\nmesh = { compresion = "draco" }', /kiln.toml:2: .*did you mean "compression"/],
    ['[pipeline]\nsource_dir = "art\\game"', /kiln.toml:2: .*single quotes/],
    ['[cache]\nmax_size = "big"', /kiln.toml:2: cache.max_size: expected a size/],
    [Buffer.from('\uFEFF[pipeline]', 'utf16le'), /kiln.toml: the file is not UTF-8/],
  ])('%j', (text, message) => {
    const { status, stderr } = createProject({ 'kiln.toml': text, 'assets/a.txt': '' }).kiln();
    expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
  });
});

test('a bad sidecar fails its own asset, and a stray one is pointed out', () => {
  const project = createProject({
    'assets/a.png': png(1),
    'assets/a.png.import.toml': '\nmax_sise = 2',
    'assets/b.png': png(1),
    'assets/b.import.toml': '',
  });
  expect(project.tryBuild()).toMatchObject({
    cooked: 1,
    failed: 1,
    diagnostics: [
      { severity: 'error', file: 'a.png.import.toml', line: 2, message: expect.stringContaining('"max_size"') },
      { severity: 'warning', file: 'b.import.toml', message: expect.stringContaining('"b.png"') },
    ],
  });
});

test('mounted folders appear under their prefixes, and paths are relative to the config', () => {
  const project = createProject({
    'game/kiln.toml': `[pipeline]\nsource_dir = { "" = "art", engine = '..\\engine\\assets' }\noutput_dir = "../build/assets"`,
    'game/art/a.txt': '',
    'engine/assets/b.txt': '',
  });
  project.build('-c', 'game/kiln.toml');
  expect(project.outputs()).toEqual(['a.txt', 'engine/b.txt']);
  project.write({ 'game/art/engine/b.txt': '' });
  expect(project.kiln('-c', 'game').stderr).toMatch(
    /engine\/assets\/b.txt" and "art\/engine\/b.txt" have the same source path/,
  );
});

test('assets can be skipped, copied untouched, or kept to some targets', async () => {
  const project = createProject({
    'kiln.toml': `[[rule]]\nmatch = "web.txt"\nasset = { platforms = ["web"] }\n[target.linux]\ntexture = { output_format = "bmp" }`,
    'assets/web.txt': '',
    'assets/draft.txt': '',
    'assets/draft.txt.import.toml': 'skip = true',
    'assets/odd.png': 'not a PNG',
    'assets/odd.png.import.toml': 'copy = true',
    'assets/a.png': png(1),
  });
  project.build();
  expect(project.outputs()).toEqual(['a.png', 'odd.png', 'web.txt']);
  await build({ cwd: project.root, target: 'linux' });
  expect(listFiles(project.path('build/assets-linux'))).toEqual(['a.bmp', 'kiln-manifest.json', 'odd.png']);
});

test('init writes a config that fits the folder and builds, with every suggestion switched on too', async () => {
  const project = createProject({ 'Art/sprites/hero/a.png': png(1), 'index.html': '' });
  await initProject({ cwd: project.root });
  const text = String(project.read('kiln.toml'));
  expect(text).toMatch(/source_dir = "Art"[\s\S]*folders = \["sprites\/\*"\][\s\S]*\nentry = "index.html"/);
  expect(text).not.toContain('[audio]');
  expect(project.build().cooked).toBe(1);
  project.write({ 'kiln.toml': text.replace(/^# (?=\[|\w+ = )/gm, '') });
  project.build();
  expect(project.manifest().assets['sprites/hero'].type).toBe('atlas');
  expect(project.kiln('init').stderr).toMatch(/kiln.toml: this project file is already there/);
});
