import { symlinkSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { openProject } from '../../../dist/index.js';
import { sha256 } from '../../../src/base/hash.ts';
import { OutputFolder } from '../../../src/build/output-folder.ts';
import { createProject, listFiles } from '../../support/project.js';

async function open(project) {
  const opened = await openProject({ cwd: project.root });
  onTestFinished(opened.close);
  return opened;
}

test("a link put in place of a built folder does not make the files behind it Kiln's", () => {
  const project = createProject({ 'assets/ui/a.txt': 'asset', 'mine/a.txt': 'mine' });
  project.build();
  project.remove('build/assets/ui');
  symlinkSync(project.path('mine'), project.path('build/assets/ui'));
  expect(project.tryBuild().status).toBe(1);
  expect(String(project.read('mine/a.txt'))).toBe('mine');
});

test('an output folder that is a folder of sources is refused', () => {
  const project = createProject({ 'assets/a.txt': 'top', 'assets/ui/a.txt': 'mine' });
  expect(project.kiln('--output-dir', 'assets/ui', '--adopt').stderr).toContain('holds sources');
  expect(String(project.read('assets/ui/a.txt'))).toBe('mine');
});

test('among the sources, output folders are known by their manifest and not by their name', () => {
  const project = createProject({
    'kiln.toml': '[pipeline]\nsource_dir = "."\noutput_dir = "out"\n[profile.low.pipeline]\noutput_dir = "small"',
    'out-doors/tree.txt': '',
  });
  project.build('--profile', 'low');
  project.build();
  expect(listFiles(project.path('out'))).toEqual(['kiln-manifest.json', 'out-doors/tree.txt']);
});

test('an output folder that is deleted while watching is restored by the next change', async () => {
  const project = createProject({ 'assets/a.txt': '', 'assets/b.txt': '' });
  const opened = await open(project);
  await opened.build();
  project.remove('build');
  project.write({ 'assets/a.txt': 'edited' });
  await opened.build({ changed: [project.path('assets/a.txt')] });
  expect(project.outputs()).toEqual(['a.txt', 'b.txt']);
});

test('a list of changes is understood for nested mounts, and for a file that became a link', async () => {
  const project = createProject({
    'kiln.toml': '[pipeline]\nsource_dir = { engine = "assets/vendor", "" = "assets" }',
    'assets/vendor/a.txt': '',
    'assets/b.txt': '',
    'secret.txt': 'secret',
  });
  const opened = await open(project);
  await opened.build();
  project.remove('assets/vendor/a.txt');
  await opened.build({ changed: [project.path('assets/vendor/a.txt')] });
  expect(project.outputs()).toEqual(['b.txt']);
  project.remove('assets/b.txt');
  symlinkSync(project.path('secret.txt'), project.path('assets/b.txt'));
  expect((await opened.build({ changed: [project.path('assets/b.txt')] })).failed).toBe(1);
});

test('under --plugin, an asset still gets the variant it asked for', () => {
  const project = createProject({
    'plugins/own.js': `import * as v from 'valibot';
      const wish = ({ stem }) => ({ paint: { color: stem } });
      export default [
        { name: 'paint', extensions: ['.paint'], settings: v.object({ color: v.optional(v.string()) }),
          process: (asset, context) => void context.emit(asset.stem + '.out', asset.settings.color) },
        { name: 'wall', extensions: ['.wall'], inspect: (asset, context) => context.request('a.paint', wish(asset)),
          async process(asset, context) { context.emit(asset.name, (await context.resolve('a.paint', wish(asset))).files[0]); } },
      ];`,
    'assets/a.paint': '',
    'assets/red.wall': '',
    'assets/blue.wall': '',
  });
  const colorOf = (name) => String(project.output(String(project.output(`${name}.wall`))));
  project.build();
  project.build('--plugin', 'wall');
  expect(['red', 'blue'].map(colorOf)).toEqual(['red', 'blue']);
  project.write({ 'assets/green.wall': '' });
  project.build('--plugin', 'wall');
  expect(['red', 'blue', 'green'].map(colorOf)).toEqual(['red', 'blue', 'green']);
});

test("a file that two broken publishes in a row wrote is still known as Kiln's", () => {
  const project = createProject({ 'assets/other.txt': '' });
  for (const text of ['first', 'second']) {
    project.write({ staged: text });
    const output = new OutputFolder(project.path('build/assets'));
    output.claim(new Map());
    const wanted = new Map([
      ['a.txt', { path: 'a.txt', hash: sha256(text), size: text.length, staged: [project.path('staged')] }],
    ]);
    // A manifest that cannot be hashed stops it where a kill could: after the files, before the manifest.
    expect(() => output.publish(wanted, output.entries, undefined)).toThrow();
    expect(String(project.output('a.txt'))).toBe(text);
  }
  project.build();
  expect(project.outputs()).toEqual(['other.txt']);
});
