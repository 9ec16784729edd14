import { isBuiltin } from 'node:module';

const exporting = (names, value) => names.map((name) => `export const ${name} = ${value(name)};`).join('\n');

function builtIn(path) {
  const names = Object.keys(process.getBuiltinModule(path)).filter((name) => name !== 'default');
  const pick = `const pick = (name) => process.getBuiltinModule("${path}")[name];
    export default /* @__PURE__ */ process.getBuiltinModule("${path}");`;
  return `${pick}\n${exporting(names, (name) => `/* @__PURE__ */ pick("${name}")`)}`;
}

async function installed(path) {
  const names = Object.keys(await import(path)).filter((name) => /^(?!default$)\w+$/.test(name));
  const whole = `const whole = await import("${path}");\nexport default whole.default;`;
  return `${whole}\n${exporting(names, (name) => `/* @__PURE__ */ (() => whole.${name})()`)}`;
}

/**
 * An esbuild plugin. A bundle's import statements would all run as it starts, so each becomes a module of the bundle
 * that fetches Node's module or one of these packages once some code needs it.
 */
export function outsideModules(packages) {
  const isOutside = (path) => packages.some((name) => path === name || path.startsWith(`${name}/`));
  return {
    name: 'outside-modules',
    setup(build) {
      build.onResolve({ filter: /^[^./]/ }, ({ path, kind }) => {
        if (!isBuiltin(path) && !isOutside(path)) return undefined;
        return kind === 'import-statement' ? { path, namespace: 'outside' } : { path, external: true };
      });
      build.onLoad({ filter: /./, namespace: 'outside' }, async ({ path }) => ({
        contents: isBuiltin(path) ? builtIn(path) : await installed(path),
      }));
    },
  };
}
