import { expect, test } from 'vitest';
import { createProject } from '../../support/project.js';
import { PAGE_PLUGIN, png } from '../build/fixtures.js';

const plugin = (body, before = '') => `
  import { appendFileSync } from 'node:fs';
  import { definePlugin, defineStep } from 'kiln-pipeline';
  import * as v from 'valibot';
  const text = (bytes: Uint8Array): string => Buffer.from(bytes).toString();
  ${before}
  export default definePlugin({ ${body} });`;

const errors = ({ diagnostics }) => Object.fromEntries(diagnostics.map(({ file, message }) => [file, message]));

test('editing a plugin, or a file or package it imports, rebuilds what it made and nothing else', () => {
  const source = (mark) =>
    plugin(
      `name: 'level', extensions: ['.LVL'], process(asset, context) { console.log('noise'); context.emit(asset.stem + '.bin', '${mark}' + own + packaged) }`,
      `import { own } from './_own.ts'; import packaged from 'dependency';`,
    );
  const project = createProject({
    'plugins/level.ts': source('a'),
    'plugins/_own.ts': 'export const own: string = "a";',
    'node_modules/dependency/index.js': 'module.exports = "a";',
    'assets/x.lvl': '',
    'assets/y.txt': '',
  });
  project.build();
  const edits = {
    baa: { 'plugins/level.ts': source('b') },
    bba: { 'plugins/_own.ts': 'export const own = "b";' },
    bbb: { 'node_modules/dependency/index.js': 'module.exports = "b";' },
  };
  for (const [expected, files] of Object.entries(edits)) {
    project.write(files);
    expect(project.build()).toMatchObject({ cooked: 1, unchanged: 1 });
    expect(String(project.output('x.bin'))).toBe(expected);
  }
});

test('a package named in the config is a plugin, and a missing one says how to get it', () => {
  const project = createProject({ 'kiln.toml': '[pipeline]\nplugins = ["kiln-shout"]', 'assets/a.say': 'hi' });
  expect(project.kiln().stderr).toContain('npm install kiln-shout');
  project.write({
    'node_modules/kiln-shout/package.json': '{ "type": "module", "exports": "./main.js" }',
    'node_modules/kiln-shout/main.js': `import { definePlugin } from 'kiln-pipeline';
      export default definePlugin({ name: 'shout', extensions: ['.say'], process: (asset, context) => void context.emit(asset.name, String(asset.bytes).toUpperCase()) });`,
  });
  project.build();
  expect(String(project.output('a.say'))).toBe('HI');
});

test.each([
  ['const a = ;', /plugins\/bad.ts:1: Unexpected/],
  ['export const a = 1;', /plugins\/bad.ts: its default export is not definePlugin/],
  [plugin(`name: 'texture', extensions: [], process() {}`), /name "texture" is taken/],
  [plugin(`name: 'level', extensions: ['lvl'], process() {}`), /such as ".lvl"/],
])('a plugin file that cannot load is named (%#)', (source, message) => {
  const { status, stderr } = createProject({ 'plugins/bad.ts': source, 'assets/a.txt': '' }).kiln();
  expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
});

test.each(['1', '2'])('a plugin that throws, hangs or kills its thread fails its own asset only (-j %s)', (jobs) => {
  const faults = {
    throws: 'throw new Error("bad level")',
    exits: 'process.exit(7)',
    crashes: 'await new Promise(() => setTimeout(() => { throw new Error("stray") }))',
    stalls: 'await new Promise(() => {})',
    spins: 'for (;;);',
    escapes: 'context.emit("../../evil", "")',
    peeks: 'await context.read("../kiln.toml")',
  };
  const good = Array.from({ length: 12 }, (_, index) => `good${index}`);
  const cases = Object.entries(faults).map(([name, code]) => `if (asset.stem === '${name}') { ${code} }`);
  const project = createProject({
    'kiln.toml': '[pipeline]\nplugin_timeout = 3',
    'plugins/level.ts': plugin(
      `name: 'level', extensions: ['.lvl'], async process(asset, context) { ${cases.join('\n')} context.emit(asset.name, 'ok') }`,
    ),
    ...Object.fromEntries([...Object.keys(faults), ...good].map((name) => [`assets/${name}.lvl`, ''])),
  });
  const result = project.tryBuild('-j', jobs);
  expect(errors(result)).toEqual({
    'throws.lvl': 'bad level',
    'exits.lvl': expect.stringContaining('code 7'),
    'crashes.lvl': expect.stringContaining('stray'),
    'stalls.lvl': expect.stringContaining('never finished'),
    'spins.lvl': expect.stringContaining('stopped after 3 s'),
    'escapes.lvl': expect.stringContaining('not a name inside the output folder'),
    'peeks.lvl': expect.stringContaining('outside the source folders'),
  });
  expect(project.outputs()).toEqual(good.map((name) => `${name}.lvl`).sort());
});

test('a source for which a plugin emits nothing is pointed out', () => {
  const project = createProject({
    'plugins/lint.ts': plugin(`name: 'lint', extensions: ['.txt'], process() {}`),
    'assets/a.txt': '',
  });
  expect(errors(project.build())).toEqual({ 'a.txt': 'lint emitted nothing for it, so it is not shipped' });
});

test('plugins that claim one extension share a job, a memo and a manifest entry', () => {
  const counter = (name) =>
    plugin(`name: '${name}', extensions: ['.png'], process(asset, context) {
    const seen = context.memo('seen', () => []); seen.push('${name}');
    context.emit(asset.stem + '.${name}', seen.join()); context.describe({ ${name}: true }) }`);
  const project = createProject({ 'plugins/a.ts': counter('a'), 'plugins/b.ts': counter('b'), 'assets/x.png': png(1) });
  expect(project.build().cooked).toBe(1);
  expect(project.manifest().assets['x.png']).toMatchObject({
    type: 'texture',
    files: ['x.png', 'x.a', 'x.b'],
    meta: { width: 4, a: true, b: true },
  });
  expect(String(project.output('x.b'))).toBe('a,b');
});

test('a step runs once for equal inputs, keeps typed arrays, and survives a rename', () => {
  const project = createProject({
    'plugins/level.ts': plugin(
      `name: 'level', extensions: ['.lvl'], steps: [halve], async process(asset, context) {
        const { halves, odd } = await context.step(halve, { bytes: asset.bytes });
        context.emit(asset.name, [halves.constructor.name, ...halves, odd].join()) }`,
      `const halve = defineStep({ name: 'level.halve', run({ bytes }) {
        appendFileSync('runs', 'x'); return { halves: Float32Array.from(bytes, (byte) => byte / 2), odd: Infinity } } });`,
    ),
    ...Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`assets/${index}.lvl`, Buffer.of(1, 2)])),
  });
  project.build();
  project.write({ 'assets/renamed.lvl': Buffer.of(1, 2) });
  project.build();
  expect(String(project.read('runs'))).toBe('x');
  for (const name of ['0.lvl', 'renamed.lvl']) expect(String(project.output(name))).toBe('Float32Array,0.5,1,Infinity');
});

test('assets that wait for each other fail with the cycle, and a long chain does not starve one thread', () => {
  const chain = Array.from({ length: 30 }, (_, index) => [
    `assets/${index}.page`,
    index > 0 ? `link ${index - 1}.page` : 'end',
  ]);
  const project = createProject({
    'plugins/page.js': PAGE_PLUGIN,
    'assets/a.page': 'link b.page',
    'assets/b.page': 'link a.page',
    'assets/c.page': 'link C.PAGE',
    ...Object.fromEntries(chain),
  });
  const result = project.tryBuild('-j', '1');
  expect(result).toMatchObject({ cooked: 30, failed: 3 });
  expect(JSON.stringify(errors(result))).toMatch(/cycle: (a.page → b.page → a.page|b.page → a.page → b.page)/);
  expect(errors(result)['c.page']).toBe('"C.PAGE" not found (did you mean "c.page"?)');
});

test('plan makes groups, and inspect consumes sources; neither runs again until its reads change', () => {
  const project = createProject({
    'plugins/book.ts': plugin(`name: 'book', extensions: ['.toc'],
      settings: v.object({ mark: v.optional(v.string(), '') }),
      async plan(_settings, context) { appendFileSync('runs', 'p'); context.group('book', await context.list('book/*')) },
      inspect(asset, context) { appendFileSync('runs', 'i'); context.consume(text(asset.bytes)) },
      async process(asset, context) {
        const parts = asset.members.length > 0 ? asset.members : [{ path: text(asset.bytes), settings: asset.settings }];
        let all = '';
        for (const { path, settings } of parts) all += text(await context.read(path)) + settings.mark;
        context.emit(asset.stem + '.out', all) }`),
    'assets/book/1.txt': 'one',
    'assets/book/2.txt': 'two',
    'assets/book/2.txt.import.toml': 'mark = "!"',
    'assets/index.toc': 'part.txt',
    'assets/part.txt': 'part',
  });
  project.build();
  expect(Object.keys(project.manifest().assets)).toEqual(['book', 'index.toc']);
  project.write({ runs: '', 'assets/book/1.txt': 'uno', 'assets/part.txt': 'piece' });
  expect(project.build().cooked).toBe(2);
  expect([project.output('book.out'), project.output('index.out'), project.read('runs')].map(String)).toEqual([
    'unotwo!',
    'piece',
    '',
  ]);
  project.remove('assets/index.toc');
  project.build();
  expect(project.outputs()).toEqual(['book.out', 'part.txt']);
});

test("conflicting requests make variants, and the user's settings beat them", () => {
  const project = createProject({
    'plugins/page.js': PAGE_PLUGIN,
    'plugins/ask.ts': plugin(`name: 'ask', extensions: ['.ask'],
      inspect: (asset, context) => context.request('x.page', { page: { title: text(asset.bytes) } }),
      async process(asset, context) { context.emit(asset.name, (await context.resolve('x.page', { page: { title: text(asset.bytes) } })).files.join()) }`),
    'assets/x.page': '',
    'assets/1.ask': 'red',
    'assets/2.ask': 'blue',
  });
  const follow = (name) => String(project.output(String(project.output(name))));
  project.build();
  expect([follow('1.ask'), follow('2.ask')]).toEqual(['red', 'blue']);
  expect(project.manifest().assets['x.page'].files).toEqual(['x.html', expect.stringMatching(/^x\.\w{6}\.html$/)]);
  project.write({ 'assets/x.page.import.toml': 'title = "mine"' });
  project.build();
  expect([follow('1.ask'), follow('2.ask'), project.outputs()]).toEqual(['mine', 'mine', ['1.ask', '2.ask', 'x.html']]);
});

test('finalize sees the manifest, and its outputs come and go like any other', () => {
  const project = createProject({
    'plugins/index.ts': plugin(
      `name: 'index', extensions: [], finalize(manifest, context) { context.warn('hello'); context.emit('index.txt', Object.keys(manifest.assets).join()) }`,
    ),
    'assets/a.txt': '',
  });
  project.build();
  project.write({ 'assets/b.txt': '' });
  project.build();
  expect(String(project.output('index.txt'))).toBe('a.txt,b.txt');
  expect(project.build()).toMatchObject({ unchanged: 2, diagnostics: [{ severity: 'warning', message: 'hello' }] });
  project.remove('plugins');
  project.remove('.kiln');
  project.build();
  expect(project.outputs()).toEqual(['a.txt', 'b.txt']);
});
