import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { build, DependencyGraph } from '../../../dist/index.js';
import { sha256 } from '../../../src/base/hash.ts';
import { createProject } from '../../support/project.js';
import { PAGE_PLUGIN, png, snapshot } from './fixtures.js';

const messages = ({ diagnostics }) => diagnostics.map(({ file, message }) => `${file}: ${message}`).join('\n');

test('the manifest has sorted keys, even numeric ones, and lists dependencies', () => {
  const project = createProject({
    'plugins/page.js': PAGE_PLUGIN,
    'assets/9': '',
    'assets/10': '',
    'assets/ui/a.page': 'link 9',
  });
  const { assets } = project.build() && project.manifest();
  expect(
    String(project.output('kiln-manifest.json'))
      .match(/^ {4}"[^"]+"/gm)
      .map((key) => key.trim()),
  ).toEqual(['"10"', '"9"', '"ui/a.page"']);
  expect(assets['ui/a.page']).toEqual({ type: 'page', files: ['ui/a.html'], dependencies: ['9'], meta: {} });
  expect(String(project.output('ui/a.html'))).toBe('../9');
});

test('siblings and odd names are each shipped under a name of their own', async () => {
  const { default: sharp } = await import('sharp');
  const project = createProject({
    'kiln.toml': '[texture]\noutput_format = "webp"\n[[rule]]\nmatch = "A.PNG"\ntexture = { output_format = "png" }',
    'assets/hero.png': png(1),
    'assets/hero.jpg': await sharp(png(2)).jpeg().toBuffer(),
    'assets/hero.txt': '',
    'assets/a.b.png': png(3),
    'assets/A.PNG': png(4),
    'assets/LICENSE': 'x',
    'assets/__proto__': 'x',
    'assets/cafe\u0301.txt': 'x',
  });
  project.build();
  expect(project.outputs()).toEqual([
    'A.PNG',
    'LICENSE',
    '__proto__',
    'a.b.webp',
    'caf\u00e9.txt',
    'hero.jpg.webp',
    'hero.png.webp',
    'hero.txt',
  ]);
  project.remove('assets/hero.jpg');
  project.build();
  expect(project.manifest().assets['hero.png'].files).toEqual(['hero.webp']);
});

test.each([
  ['letter case alone', { 'assets/a.txt': '1', 'assets/A.txt': '2' }, 'A.txt', 'a.txt'],
  [
    'a mip file',
    { 'assets/a.png': png(1), 'assets/a_mip1.png': png(2), 'assets/a.png.import.toml': 'generate_mipmaps = true' },
    'a.png',
    'a_mip1.png',
  ],
  [
    'a file and a folder',
    { 'assets/a.html/b.txt': '', 'assets/a.page': 'x', 'plugins/page.js': PAGE_PLUGIN },
    'a.html/b.txt',
    'a.page',
  ],
])('a clash over %s names both sources, and ends when one is removed', (_, files, first, second) => {
  const project = createProject({ ...files, 'assets/good.txt': '' });
  const result = project.tryBuild();
  expect([result.status, result.failed, project.outputs()]).toEqual([1, 2, ['good.txt']]);
  expect(messages(result)).toContain(`${first} and ${second} would`);
  project.remove(`assets/${second}`);
  project.build();
  expect(Object.keys(project.manifest().assets)).toEqual([first, 'good.txt']);
});

test('a bad asset fails on every run and loses its old outputs, while the others build', async () => {
  const project = createProject({ 'assets/bad.png': png(1), 'assets/good.png': png(2) });
  project.build();
  project.write({ 'assets/bad.png': png(1).subarray(0, 50) });
  expect((await build({ cwd: project.root, keepFailed: true })).failed).toBe(1);
  expect(project.outputs()).toEqual(['bad.png', 'good.png']);
  for (const _ of [1, 2]) {
    const result = project.tryBuild();
    expect(result).toMatchObject({
      status: 1,
      failed: 1,
      unchanged: 1,
      removed: 0,
      diagnostics: [{ severity: 'error', file: 'bad.png' }],
    });
    expect(project.outputs()).toEqual(['good.png']);
  }
});

test("the user's own files in the output folder survive, and are replaced only by --adopt", () => {
  const project = createProject({
    'assets/dir/a.txt': 'a',
    'assets/b.txt': 'b',
    'build/assets/dir/notes.txt': 'mine',
    'build/assets/b.txt': 'mine',
  });
  for (const _ of [1, 2]) expect(messages(project.tryBuild())).toMatch(/b\.txt.*not written by Kiln.*--adopt/);
  expect(String(project.output('b.txt'))).toBe('mine');
  project.build('--adopt');
  expect(String(project.output('b.txt'))).toBe('b');
  project.remove('assets/dir');
  project.build('--force');
  expect(project.outputs()).toEqual(['b.txt', 'dir/notes.txt']);
});

test('a manifest that points out of the output folder deletes nothing', () => {
  const entry = { type: 'file', files: ['../../assets/a.txt'], dependencies: [], meta: {} };
  const project = createProject({
    'assets/a.txt': 'a',
    'build/assets/kiln-manifest.json': JSON.stringify({ version: 1, assets: { x: entry } }),
  });
  project.build();
  expect(project.exists('assets/a.txt')).toBe(true);
});

test('files that a killed publish left are known from its journal, even with no cache', () => {
  const project = createProject({
    'assets/a.txt': 'a',
    'build/assets/left.txt': 'left',
    'build/assets/mine.txt': 'mine',
    'build/assets/.kiln-staging/journal': `${sha256('left')}left.txt\0${sha256('never written')}mine.txt`,
  });
  project.build();
  expect(project.outputs()).toEqual(['a.txt', 'mine.txt']);
});

test('an output can turn from a file into a folder and back', () => {
  const project = createProject({ 'assets/a': 'file' });
  project.build();
  project.remove('assets/a');
  project.write({ 'assets/a/b/c.txt': 'inside' });
  project.build();
  expect(project.outputs()).toEqual(['a/b/c.txt']);
  project.remove('assets/a');
  project.write({ 'assets/a': 'file' });
  project.build();
  expect(project.outputs()).toEqual(['a']);
});

test.each(['assets', '.', 'link'])('the output folder "%s" is refused, and nothing is written', (folder) => {
  const project = createProject({ 'assets/a.txt': 'a' });
  symlinkSync('assets', project.path('link'), 'junction');
  const { status, stderr } = project.kiln('--output-dir', folder);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/output folder .* the source folder/)]);
  expect([readdirSync(project.root).sort(), readdirSync(project.path('assets'))]).toEqual([
    ['assets', 'link'],
    ['a.txt'],
  ]);
});

test('a link in the output folder is never written through', () => {
  const project = createProject({ 'assets/ui/a.txt': 'a', 'elsewhere/a.txt': 'mine' });
  mkdirSync(project.path('build/assets'), { recursive: true });
  symlinkSync(project.path('elsewhere'), project.path('build/assets/ui'), 'junction');
  expect(messages(project.tryBuild('--adopt'))).toMatch(/link lies where the folder/);
  expect(snapshot(project.path('elsewhere'))).toEqual({ 'a.txt': 'mine' });
});

test('links are followed inside the source folders; those that leave, dangle or loop are errors', () => {
  const project = createProject({ 'assets/dir/a.txt': 'a', 'secret.txt': 'secret' });
  const links = {
    'alias.txt': 'dir/a.txt',
    'out.txt': '../secret.txt',
    'gone.txt': 'nothing',
    'dir/up': '..',
    self: 'self',
  };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, project.path(`assets/${path}`));
  const result = project.tryBuild();
  expect(messages(result)).toMatch(
    /dir\/up: .*loop\ngone.txt: .*nowhere\nout.txt: .*out of the source folders.*\nself: .*loop/,
  );
  expect(project.outputs()).toEqual(['alias.txt', 'dir/a.txt']);
});

test('litter, dotfiles, sidecars and ignored files do not ship', () => {
  const litter = [
    '.DS_Store',
    '.git/config',
    'Thumbs.db',
    'a.txt~',
    'a.txt.swp',
    'b.blend1',
    'deep/x.psd',
    'raw/y.txt',
    'deep/raw/z.txt',
  ];
  const project = createProject({
    ...Object.fromEntries([...litter, 'a.txt', 'movie.swf'].map((path) => [`assets/${path}`, ''])),
    'assets/a.txt.import.toml': '',
    'kiln.toml': '[pipeline]\nignore = ["*.psd", "raw/"]',
  });
  project.build();
  expect(project.outputs()).toEqual(['a.txt', 'movie.swf']);
});

test('a project whose root is its source folder does not ship its own outputs or config', () => {
  const project = createProject({ 'kiln.toml': '[pipeline]\nsource_dir = "."\n[profile.low]', 'a.txt': '' });
  for (const args of [[], ['--profile', 'low'], []]) project.build(...args);
  expect(project.outputs()).toEqual(['a.txt']);
  expect(project.kiln('verify').status).toBe(0);
});

test('a name that Windows forbids is shipped with a warning', () => {
  expect(messages(createProject({ 'assets/aux.txt': '' }).build())).toMatch(/aux.txt: Windows does not allow/);
});

test('hashed names follow the contents, and references and .meta.json files name the real file', () => {
  const project = createProject({
    'kiln.toml': '[pipeline]\nhash_names = true\nmeta_files = true',
    'plugins/page.js': PAGE_PLUGIN,
    'assets/a.page': 'link b.txt',
    'assets/b.txt': 'one',
  });
  project.build();
  project.write({ 'assets/b.txt': 'two' });
  expect(project.build().cooked).toBe(2);
  const name = `b.${sha256('two').slice(0, 10)}.txt`;
  const { files, support } = project.manifest().assets['a.page'];
  expect(String(project.output(files[0]))).toBe(name);
  expect(JSON.parse(project.output(support[0]))).toMatchObject({
    source: 'a.page',
    output: files[0],
    dependencies: [name],
  });
  expect(project.outputs()).toEqual([files[0], support[0], name, `${name}.meta.json`]);
});

test('the dependency graph gives dependents, an order, and the cycle if there is one', () => {
  const graph = new DependencyGraph();
  graph.add('level', ['hero']);
  graph.add('hero', ['skin']);
  expect(graph.dependentsOf('skin')).toEqual(['hero']);
  expect(graph.dependentsOf('skin', { transitive: true })).toEqual(['hero', 'level']);
  expect(graph.topologicalOrder()).toEqual(['skin', 'hero', 'level']);
  graph.add('skin', ['level']);
  expect(() => graph.topologicalOrder()).toThrow('hero → skin → level → hero');
});

test('a Git LFS pointer fails on every run, whether it would be cooked or copied', () => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 12345\n`;
  const names = ['a.mp4', 'b.png', 'c.wav'];
  const project = createProject(Object.fromEntries(names.map((name) => [`assets/${name}`, pointer])));
  for (const _ of ['cold', 'cached']) {
    const expected = names.map((file) => ({ file, message: expect.stringContaining('git lfs pull') }));
    expect(project.tryBuild().diagnostics).toMatchObject(expected);
    expect(project.outputs()).toEqual([]);
  }
});
