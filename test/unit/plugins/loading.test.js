import { rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createProject } from '../../support/project.js';

const emitting = (name, value, before = '', fields = '') => `${before}
  export default { name: '${name}', extensions: ['.${name}'], ${fields}
    async process(asset, context) { context.emit(asset.name, String(${value})); } };`;

test('JSON, CommonJS and ESM-only imports work in a folder with odd characters, and imported assets still ship', () => {
  const files = {
    'assets/a.own': '',
    'assets/tiles.json': '"json"',
    'node_modules/modern/package.json': '{ "type": "module", "exports": { "import": "./main.js" } }',
    'node_modules/modern/main.js': 'export default await "esm";',
    'plugins/_old.cjs': 'module.exports = require("node:path").basename(__dirname);',
    'plugins/own.ts': emitting(
      'own',
      '[tiles, modern, old, require("node:path").basename(import.meta.dirname)]',
      `import { createRequire } from 'node:module';
       import modern from 'modern'; import tiles from '../assets/tiles.json'; import old from './_old.cjs';
       const require = createRequire(import.meta.url);`,
    ),
  };
  const root = 'my #1 gäme %20';
  const project = createProject(
    Object.fromEntries(Object.entries({ ...files, 'kiln.toml': '' }).map(([path, text]) => [`${root}/${path}`, text])),
  );
  project.build('-c', root);
  expect(String(project.read(`${root}/build/assets/a.own`))).toBe('json,esm,plugins,plugins');
  expect(project.exists(`${root}/build/assets/tiles.json`)).toBe(true);
});

test('two plugins can share a step, from a file with no leading underscore', () => {
  const user = (name) =>
    emitting(name, `await context.step(twice, '${name}')`, `import { twice } from './shared.ts';`, 'steps: [twice],');
  const project = createProject({
    'plugins/shared.ts': `export const twice = { name: 'twice', run: (text: string) => text + text };`,
    'plugins/a.ts': user('a'),
    'plugins/b.ts': user('b'),
    'assets/x.a': '',
    'assets/x.b': '',
  });
  project.build();
  expect(['x.a', 'x.b'].map((path) => String(project.output(path)))).toEqual(['aa', 'bb']);
});

test("a plugins folder that holds the game's own code can be switched off, and the error says how", () => {
  const project = createProject({ 'plugins/shake.js': 'window.Shake = class {};', 'assets/a.txt': '' });
  expect(project.kiln().stderr).toMatch(/plugins\/shake.js: window is not defined.*plugins_dir = false/);
  project.write({ 'kiln.toml': '[pipeline]\nplugins_dir = false' });
  expect(project.build().cooked).toBe(1);
});

test('a linked package that is pointed at another version rebuilds', () => {
  const project = createProject({
    'assets/a.own': '',
    'plugins/own.js': emitting('own', 'version', `import version from 'linked';`),
  });
  for (const version of ['1', '2']) {
    const folder = `node_modules/.store/${version}/node_modules/linked`;
    project.write({
      [`${folder}/package.json`]: `{ "version": "${version}.0.0" }`,
      [`${folder}/index.js`]: `module.exports = ${version};`,
    });
    rmSync(project.path('node_modules/linked'), { force: true });
    symlinkSync(project.path(folder), project.path('node_modules/linked'));
    project.build();
    expect(String(project.output('a.own'))).toBe(version);
  }
});

test('a source whose plugin only inspects it is still shipped, and a KilnError keeps its line', () => {
  const project = createProject({
    'plugins/lint.js': `import { KilnError } from 'kiln-pipeline';
      export default { name: 'lint', extensions: ['.txt'], inspect({ bytes }) { if (bytes.length > 2) throw new KilnError('long', { line: 7 }); } };`,
    'assets/good.txt': 'ok',
    'assets/bad.txt': 'too long',
  });
  expect(project.tryBuild().diagnostics).toEqual([{ severity: 'error', file: 'bad.txt', line: 7, message: 'long' }]);
  expect(project.outputs()).toEqual(['good.txt']);
});

test("a program's output counts even if it keeps its input's date", () => {
  const project = createProject({
    'kiln.toml': '[command]\nrun = ["cp", "-p", "{input}", "{output}"]\noutput = "{stem}.out"',
    'assets/a.in': 'text',
  });
  project.build();
  expect(project.outputs()).toEqual(['a.out']);
});

test('a pattern that starts with a dot and a backslash is relative to the asset', () => {
  const project = createProject({
    'plugins/own.js': emitting('own', String.raw`await context.list('.\\*.txt')`),
    'assets/ui [1]/a.own': '',
    'assets/ui [1]/b.txt': '',
    'assets/c.txt': '',
  });
  project.build();
  expect(String(project.output('ui [1]/a.own'))).toBe('ui [1]/b.txt');
});
