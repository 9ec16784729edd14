import { expect, test } from 'vitest';
import { withPack } from '../../../dist/index.js';
import { forgeProject } from '../../support/forge.js';
import { photo, toPng } from '../texture/images.js';

const PNG = toPng(photo(4, 2));
const CHAIN = ['a.meta.json', 'a.png', 'a_mip1.png', 'a_mip2.png'];
const entriesOf = (file) => withPack(file, async ({ format, entries }) => [format.name, ...entries.map((e) => e.path)]);

test("forge-pipeline needs no config, and replaces the old tool's files", () => {
  const project = forgeProject(undefined, { 'a.png': PNG });
  project.write({ 'assets/processed/a_mip1.png': 'old', '.forge-cache/fingerprints.json': '{}' });
  expect(project.forge('--dry-run').status).toBe(0);
  expect(project.outputs()).toEqual(['a_mip1.png']);
  expect(project.forge('-v', '--plugin', 'texture').status).toBe(0);
  expect(project.outputs()).toEqual(CHAIN);
  expect(project.output('a_mip1.png').toString('latin1', 1, 4)).toBe('PNG');
});

test('kiln.toml can select the engine, and is laid over pipeline.toml', () => {
  const project = forgeProject(undefined, { 'a.png': PNG });
  project.write({ 'kiln.toml': '[pipeline]\nengine = "forge"\n[texture]\nmax_size = 2\n' });
  project.build();
  expect(project.outputs()).toEqual(CHAIN.slice(0, 3));
  project.write({ 'pipeline.toml': '[texture]\nmax_size = 1\ngenerate_mipmaps = false\n' });
  project.build();
  expect(project.json('a.meta.json').mip_levels).toEqual([{ level: 0, width: 2, height: 1 }]);
});

test('a config of any name is read, with a BOM, CRLF and backslashes', () => {
  const project = forgeProject();
  project.write({ 'art/é x/a.png': PNG, 'my.toml': "\ufeff[pipeline]\r\nsource_dir = 'art\\é x'\r\n" });
  expect(project.forge('-c', 'my.toml').status).toBe(0);
  expect(project.outputs()).toEqual(CHAIN);
});

test('unknown keys and Python plugins are warned of on every build, and tool paths are accepted', () => {
  const config = '[texture]\nmax_sise = 1\nbasisu_path = "/none"\n[animation]\ntool_path = ""\n[level]\nx = 1\n';
  const project = forgeProject(config, { 'a.png': PNG });
  project.write({ 'pipeline/plugins/level.py': 'class L(AssetPlugin)', 'pipeline/plugins/mesh.py': 'AssetPlugin' });
  for (const { diagnostics } of [project.build(), project.build()]) {
    expect(diagnostics.map(({ message }) => message).sort()).toEqual([
      expect.stringMatching(/^"level" is ignored.*"command" plugin/),
      expect.stringMatching(/"texture.max_sise" is ignored \(did you mean "max_size"/),
      expect.stringMatching(/level\.py is not run.*"command" plugin/),
    ]);
  }
  const named = project.forge('--plugins-dir', 'pipeline/plugins');
  expect(named).toMatchObject({ status: 1, stderr: expect.stringContaining('"command" plugin') });
});

test.each(['[0.5]', '"1, 1"', '"1, x"', '0'])('lod_levels = %s is refused with its line', (levels) => {
  const { status, diagnostics } = forgeProject(`[mesh]\nlod_levels = ${levels}\n`, { 'a.png': PNG }).tryBuild();
  expect({ status, ...diagnostics[0] }).toMatchObject({ status: 1, file: 'pipeline.toml', line: 2 });
});

test('other files ship only when a rule copies them', () => {
  const config = '[[rule]]\nmatch = "*.wav"\nasset = { copy = true }\n';
  const project = forgeProject(config, { 'a.png': PNG, 'a.psd': 'layers', 'a.wav': 'sound' });
  expect(project.kiln('bundle').status).toBe(0);
  expect(project.outputs()).toEqual([...CHAIN, 'a.wav'].sort());
  expect(Object.keys(project.json('kiln-manifest.json').assets)).toEqual(['a.png', 'a.wav']);
});

test("a table in pipeline.toml goes to the project's plugin of that name", () => {
  const project = forgeProject('[level]\ntitle = "Caves"\n', { 'a.lvl': '' });
  project.write({
    'plugins/level.js': `import * as v from 'valibot';
      export default {
        name: 'level',
        extensions: ['.lvl'],
        settings: v.object({ title: v.optional(v.string(), '') }),
        process: (asset, context) => void context.emit('a.txt', asset.settings.title),
      };`,
  });
  expect(project.build().diagnostics).toEqual([]);
  expect(String(project.output('a.txt'))).toBe('Caves');
});

test("a texture's sidecar ships in every pack but a .forgepak", async () => {
  const project = forgeProject('', { 'a.png': PNG });
  for (const name of ['a.kpak', 'a.forgepak']) expect(project.kiln('bundle', '-o', name).status).toBe(0);
  expect(await entriesOf(project.path('a.kpak'))).toContain('a.meta.json');
  expect(await entriesOf(project.path('a.forgepak'))).not.toContain('a.meta.json');
});

test('bundle packs what is there, without sidecars, to the default path', async () => {
  const project = forgeProject('', { 'a.png': PNG });
  expect(project.forge('bundle').status).toBe(1);
  project.build();
  project.write({ 'assets/raw/b.png': PNG });
  for (let run = 0; run < 2; run++) expect(project.forge('bundle').status).toBe(0);
  expect(await entriesOf(project.path('assets/processed/assets.forgepak'))).toEqual(['forgepak', ...CHAIN.slice(1)]);
});

test("bundle and info take Forge's flags", async () => {
  const project = forgeProject('[bundle]\nbundle_dir = "packs"\n', { 'ui/a.png': PNG });
  project.build();
  expect(project.forge('--dry-run', 'bundle').status).toBe(0);
  expect(project.exists('packs')).toBe(false);
  project.forge('--source-dir', 'assets/raw', 'bundle', '--pattern', '*1.png', '--no-compress', '--level', '9');
  expect(await entriesOf(project.path('packs/assets.forgepak'))).toEqual(['forgepak', 'ui/a_mip1.png']);
  project.forge('bundle', '-o', 'game.pak', '--pattern', 'a.png');
  expect(await entriesOf(project.path('game.pak'))).toEqual(['forgepak', 'ui/a.png']);
  expect(project.forge('--plugin', 'mesh', 'info', 'game.pak').stdout).toContain('ui/a.png');
  expect(project.forge('bundle', '--level', '0').status).toBe(2);
});
