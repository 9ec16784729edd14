// Node spends about half a millisecond on each module file, and every thread pays it again. These esbuild plugins
// keep a build down to a handful of files.
import { readFile } from 'node:fs/promises';
import { relative, resolve, sep } from 'node:path';

/** An entry point that reaches any file matching `within` loads all that `roots` do. */
const GROUPS = [
  // What every build loads, apart from plugins' codecs.
  { within: /./, roots: ['src/index.ts', 'src/engines/standard/engine.ts'] },
  { within: /^src\/media\/image\/(?!formats)/, roots: ['src/plugins/texture/cook.ts'] },
  { within: /^src\/media\/mesh\//, roots: ['src/plugins/mesh/cook.ts', 'src/plugins/mesh/source-gltf.ts'] },
];
/** These turn on Node's compile cache, and only then load the rest. */
const LAUNCHERS = /^src\/entries\/(kiln|forge-pipeline|worker)\.ts$/;

/** The file and all that loads with it. */
function reachOf(path, inputs) {
  const reached = new Set([path]);
  for (const file of reached) {
    for (const { path, kind } of inputs[file]?.imports ?? []) if (kind === 'import-statement') reached.add(path);
  }
  return [...reached];
}

/** Code is split by which entry points reach it. If they all reach the whole of a group, it stays in one chunk. */
export function fewChunks({ inputs, outputs }) {
  const entries = Object.values(outputs).flatMap(({ entryPoint }) => entryPoint ?? []);
  return {
    name: 'few-chunks',
    setup(build) {
      build.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
        const entry = relative('.', path).replaceAll(sep, '/');
        if (!entries.includes(entry) || LAUNCHERS.test(entry)) return undefined;
        const reach = reachOf(entry, inputs);
        const roots = GROUPS.flatMap(({ within, roots }) => (reach.some((file) => within.test(file)) ? roots : []));
        const imports = roots.map((root) => `import ${JSON.stringify(resolve(root))};`).join('');
        return { contents: `${await readFile(path, 'utf8')}\n${imports}`, loader: 'ts' };
      });
    },
  };
}

/** Importing one of these reads all its exports, some of which load large parts of Node that Kiln never uses. */
export const lazyBuiltins = {
  name: 'lazy-builtins',
  setup(build) {
    build.onResolve({ filter: /^node:(fs|crypto|util|zlib)$/ }, ({ path }) => ({ path, namespace: 'builtin' }));
    build.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => {
      const names = Object.keys(process.getBuiltinModule(path)).filter((name) => name !== 'default');
      const exports = names.map((name) => `export const ${name} = /* @__PURE__ */ pick("${name}");`);
      return { contents: `const pick = (name) => process.getBuiltinModule("${path}")[name];\n${exports.join('\n')}` };
    });
  },
};
