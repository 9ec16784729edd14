import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { dirname, extname, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { type BuildFailure, build, type Loader, type Plugin } from 'esbuild';
import { KilnError } from '../base/errors.ts';
import { exportToAppend } from '../base/es-module.ts';
import { writeAtomically } from '../base/files.ts';
import { sha256 } from '../base/hash.ts';
import { packageFile } from '../base/package-file.ts';
import { relativePath } from '../base/paths.ts';
import { currentRow, type Row } from '../build/file-index.ts';
import { cacheLayout } from '../cache/upkeep.ts';
import type { CompiledPlugin, PluginPlaces } from './plugin-modules.ts';

const PACKAGE_NAME = /^(@[^/]+\/)?[^/]+/;
const PACKAGE_ROOT = /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

/** The package.json that a file gets for a package, by the path of any link rather than of its target. */
function findDescription(name: string, importer: string): string | undefined {
  const folders = createRequire(importer).resolve.paths(name) ?? [];
  return folders.map((folder) => join(folder, name, 'package.json')).find(existsSync);
}

/** A bundled file must still find what lies beside its source. Only CommonJS gets `__dirname`, as in Node. */
function withOwnPlace(text: string, file: string): string {
  const place = { url: pathToFileURL(file).href, dirname: dirname(file), filename: file };
  const literal = (_: string, name: keyof typeof place) => JSON.stringify(place[name]);
  const placed = text.replace(/\bimport\.meta\.(url|dirname|filename)\b/g, literal);
  const isCommonJs = !/^\s*(import|export)\s/m.test(text);
  return isCommonJs ? placed.replace(/(?<![.\w$'"])__(dirname|filename)\b/g, literal) : placed;
}

/** The files of an installed package, and the descriptions of all that it depends on. */
function packageInputs(root: string): string[] {
  const files = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.parentPath.includes('node_modules', root.length))
    .map((entry) => join(entry.parentPath, entry.name));
  const descriptions = new Set([join(root, 'package.json')].filter(existsSync));
  for (const description of descriptions) {
    for (const name of Object.keys(JSON.parse(readFileSync(description, 'utf8')).dependencies ?? {})) {
      const found = findDescription(name, description);
      if (found) descriptions.add(realpathSync(found));
    }
  }
  return [...files, ...descriptions];
}

/**
 * The plugin's own files are bundled. Installed packages are left where they are, since they may load files that lie
 * beside them. Kiln and valibot need not be installed in the project.
 */
function resolver(entry: string, inputs: Map<string, Row>): Plugin {
  const track = (file: string) => inputs.has(file) || inputs.set(file, currentRow(file, undefined));
  const outside = (file: string, kind: string) => ({
    path: kind === 'require-call' ? file : pathToFileURL(file).href,
    external: true,
  });
  return {
    name: 'kiln-plugin',
    setup(esbuild) {
      esbuild.onResolve({ filter: /^[^./]/ }, async ({ path, kind, resolveDir, pluginData }) => {
        if (pluginData || isBuiltin(path)) return undefined;
        // pnpm and `npm link` change versions by moving a link, and may leave the old files as they were.
        const description = findDescription(PACKAGE_NAME.exec(path)?.[0] ?? path, join(resolveDir, 'any'));
        if (description && path !== 'kiln-pipeline') track(description);
        if (path === entry) return undefined;
        if (path === 'kiln-pipeline') return outside(packageFile('dist/index.js'), kind);
        const found = await esbuild.resolve(path, { kind, resolveDir, pluginData: 'inner' });
        if (!found.path)
          return path === 'valibot' ? outside(fileURLToPath(import.meta.resolve('valibot')), kind) : undefined;
        const root = PACKAGE_ROOT.exec(found.path)?.[0];
        if (!root) return undefined;
        for (const file of packageInputs(root)) track(file);
        return outside(found.path, kind);
      });
      esbuild.onLoad({ filter: /./ }, ({ path }) => {
        // Hashed before it is read: an edit in between then counts as a change next time.
        track(path);
        const loader = /^\.[cm]?([jt]sx?)$/.exec(extname(path))?.[1] as Loader | undefined;
        const text = loader && readFileSync(path, 'utf8');
        if (!text) return undefined;
        return { contents: withOwnPlace(text, path) + exportToAppend(text, path), loader };
      });
    },
  };
}

/** Compiles a plugin file or package into one module that Node can import, named after its contents. */
export async function compilePlugin(
  entry: string,
  name: string,
  { root, cacheDir }: PluginPlaces,
): Promise<CompiledPlugin> {
  const inputs = new Map<string, Row>();
  const { outputFiles } = await build({
    stdin: {
      contents: `import * as plugin from ${JSON.stringify(entry)}; export default plugin.default?.default ?? plugin.default;`,
      resolveDir: root,
    },
    absWorkingDir: root,
    bundle: true,
    write: false,
    format: 'esm',
    platform: 'node',
    target: 'node26',
    logLevel: 'silent',
    banner: {
      js: "import { createRequire as kilnRequire } from 'node:module'; const require = kilnRequire(import.meta.url);",
    },
    plugins: [resolver(entry, inputs)],
  }).catch((cause: BuildFailure) => {
    const { text, location } = cause.errors?.[0] ?? { text: cause.message };
    if (location && location.file !== '<stdin>')
      throw new KilnError(text, { file: relativePath(root, resolve(root, location.file)), line: location.line });
    throw new KilnError(`the plugin cannot be loaded (${text}); if it is a package, run "npm install ${name}"`, {
      file: name,
    });
  });
  const portable = (path: string) => relativePath(root, path).replace(/^.*node_modules\//, '');
  const identity = sha256(
    [...inputs]
      .map(([path, [hash]]) => portable(path) + hash)
      .sort()
      .join(),
  );
  const file = join(cacheLayout(cacheDir).plugins, `${sha256(identity + outputFiles[0].text)}.mjs`);
  writeAtomically(file, outputFiles[0].text);
  return { name, file, identity, inputs: [...inputs] };
}
