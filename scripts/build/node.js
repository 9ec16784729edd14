import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { outsideModules } from '../outside-modules.js';

/** Small libraries that most builds need are bundled. Every other package stays outside, and loads when needed. */
const BUNDLED = ['valibot', 'smol-toml', 'picomatch', 'meshoptimizer'];
const FOR_NODE = { bundle: true, platform: 'node', target: 'node26', logLevel: 'warning' };

/** Changes whenever Kiln's own code does. It is part of every cache key. */
function codeIdentity() {
  const hash = createHash('sha256');
  for (const folder of ['src', 'assembly', 'templates'].filter(existsSync)) {
    const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const paths = files.map((entry) => `${entry.parentPath}/${entry.name}`.replaceAll('\\', '/'));
    for (const path of paths.sort()) hash.update(path).update(readFileSync(path));
  }
  return hash.digest('hex');
}

/** The bundle is the text of one function, which src/entries/launch.ts compiles and calls. It is all ASCII. */
async function bundleProgram() {
  const { dependencies, devDependencies, version } = JSON.parse(readFileSync('package.json', 'utf8'));
  const outside = Object.keys({ ...dependencies, ...devDependencies }).filter((name) => !BUNDLED.includes(name));
  const { outputFiles } = await build({
    ...FOR_NODE,
    entryPoints: ['src/entries/program.ts'],
    format: 'esm',
    write: false,
    minifyWhitespace: true,
    lineLimit: 200,
    plugins: [outsideModules(outside)],
    define: {
      KILN_VERSION: JSON.stringify(version),
      KILN_CODE: JSON.stringify(codeIdentity()),
      KILN_DEPENDENCIES: JSON.stringify(Object.keys(dependencies).join(' ')),
      'import.meta.url': 'programUrl',
      'import.meta.resolve': 'resolveOutside',
    },
  });
  const code = outputFiles[0].text
    .replace(/\bimport\(/g, 'importOutside(')
    // In Node 20, each object made by `{ ...a, b }` has a shape of its own, which slows all code that reads it.
    .replace(/\{\.\.\.(?=[\w$(])/g, '{...null,...')
    // esbuild escapes these everywhere but in regular expressions.
    .replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return `(function (programUrl, importOutside, resolveOutside, program) {'use strict';\n${code}})`;
}

/** A module with the exports of `source`, which it takes from the program. */
async function exportsOf(name, source) {
  const options = { entryPoints: [source], format: 'esm', packages: 'external', write: false, metafile: true };
  const [{ exports }] = Object.values((await build({ ...FOR_NODE, ...options })).metafile.outputs);
  return `import { createRequire } from 'node:module';
const entry = createRequire(import.meta.url)('./launch.cjs').program.${name}();
${exports.map((key) => `export ${key === 'default' ? key : `const ${key} =`} entry.${key};`).join('\n')}
`;
}

/** These are CommonJS, which Node starts sooner. */
const running = (name) => `#!/usr/bin/env node\nrequire('./launch.cjs').program['${name}']();\n`;

export default async function buildNode() {
  const files = {
    'program.txt': bundleProgram(),
    'index.js': exportsOf('index', 'src/index.ts'),
    'vite.js': exportsOf('vite', 'src/entries/vite.ts'),
    'kiln.cjs': running('kiln'),
    'forge-pipeline.cjs': running('forge-pipeline'),
    'worker.cjs': running('worker'),
    'resolve.js': 'export const { resolve } = import.meta;\n',
  };
  await build({
    ...FOR_NODE,
    entryPoints: ['src/entries/launch.ts'],
    outfile: 'dist/launch.cjs',
    external: ['./resolve.js'],
  });
  mkdirSync('dist', { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(`dist/${name}`, await text, { mode: name.endsWith('.cjs') ? 0o755 : 0o644 });
  }
}
