// Node spends about half a millisecond on each module file, and every thread pays it again. These esbuild plugins
// keep the start of a build down to a handful of files.
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';

/** What every build loads, apart from plugins' codecs. */
const START_UP = ['src/index.ts', 'src/engines/standard/engine.ts'];
/** These turn on Node's compile cache, and only then load the rest. */
const LAUNCHERS = /^src\/entries\/(kiln|forge-pipeline|worker)\.ts$/;

/** Code is split by which entry points reach it. If they all reach the start-up code, it stays in one chunk. */
export function oneStartUpChunk(entryPoints) {
  const entries = new Set(
    entryPoints.filter((path) => !START_UP.includes(path) && !LAUNCHERS.test(path)).map((path) => resolve(path)),
  );
  const imports = (paths) => paths.map((path) => `import ${JSON.stringify(resolve(path))};`).join('');
  return {
    name: 'one-start-up-chunk',
    setup(build) {
      build.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
        const isRoot = START_UP.some((root) => resolve(root) === path);
        if (!isRoot && !entries.has(path)) return undefined;
        return { contents: `${await readFile(path, 'utf8')}\n${imports(START_UP)}`, loader: 'ts' };
      });
    },
  };
}

/** Importing one of these reads all its exports, some of which load large parts of Node that Kiln never uses. */
export const lazyBuiltins = {
  name: 'lazy-builtins',
  setup(build) {
    build.onResolve({ filter: /^node:(fs|crypto|util)$/ }, ({ path }) => ({ path, namespace: 'builtin' }));
    build.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => {
      const names = Object.keys(process.getBuiltinModule(path)).filter((name) => name !== 'default');
      const exports = names.map((name) => `export const ${name} = /* @__PURE__ */ pick("${name}");`);
      return { contents: `const pick = (name) => process.getBuiltinModule("${path}")[name];\n${exports.join('\n')}` };
    });
  },
};
