import { readFileSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import type { BuildFailure, BuildOptions, Loader, Plugin } from 'esbuild';
import { KilnError } from '../../base/errors.ts';
import { exportToAppend } from '../../base/es-module.ts';
import { packageFile } from '../../base/package-file.ts';
import { relativePath } from '../../base/paths.ts';
import { MEDIA_EXTENSIONS } from './media-types.ts';

const TEXT_EXTENSIONS = ['.glsl', '.vert', '.frag', '.wgsl'];

export interface BundleOptions {
  /** The project's folder. Paths in errors and source maps are relative to it. */
  root: string;
  /** Readable code with source maps, in place of minified code. */
  dev: boolean;
  /** Images and fonts become data URLs, and nothing is split off. */
  inline?: boolean;
  warn?(message: string): void;
}

export interface Bundle {
  /** By name. They all lie in one folder. */
  files: Map<string, Uint8Array>;
  /** The names of the entry's script and style sheet, where it has them. */
  script?: string;
  style?: string;
  /** Absolute paths of the files that went in. */
  inputs: string[];
}

/**
 * Gives games the runtime of the Kiln that packs their assets, whether or not they have a node_modules.
 * Its own namespace keeps the place where Kiln is installed out of the output and its hashes.
 */
const runtime: Plugin = {
  name: 'kiln',
  setup(build) {
    const namespace = 'kiln';
    build.onResolve({ filter: /^kiln-pipeline\/runtime$/ }, () => ({ namespace, path: 'runtime/index.js' }));
    build.onResolve({ filter: /^\./, namespace }, ({ importer, path }) => ({
      namespace,
      path: posix.join(importer, '..', path),
    }));
    build.onLoad({ filter: /./, namespace }, ({ path }) => ({ contents: readFileSync(packageFile(`dist/${path}`)) }));
  },
};

const ownModules: Plugin = {
  name: 'modules',
  setup(build) {
    build.onLoad({ filter: /\.[jt]sx?$/, namespace: 'file' }, ({ path }) => {
      if (/[\\/]node_modules[\\/]/.test(path)) return undefined;
      const code = readFileSync(path);
      const added = exportToAppend(code.toString(), path);
      return added ? { contents: Buffer.concat([code, Buffer.from(added)]), loader: 'default' } : undefined;
    });
  },
};

function explain(error: unknown): unknown {
  const [first] = (error as Partial<BuildFailure>).errors ?? [];
  if (!first) return error;
  // Code that came out of a page is in a namespace, which is of no use to its author.
  const file = first.location?.file.replace(/^page:|#\d+$/g, '');
  return new KilnError(first.text, { file, line: first.location?.line, cause: error });
}

/** Bundles one script or style sheet, with everything it imports. `build` names it, and may change any setting. */
export async function bundleCode({ root, dev, inline, warn }: BundleOptions, build: BuildOptions): Promise<Bundle> {
  const esbuild = await import('esbuild');
  const outdir = resolve(root, 'bundle');
  const loaders = (extensions: string[], loader: Loader) => extensions.map((extension) => [extension, loader]);
  const result = await esbuild
    .build({
      absWorkingDir: root,
      outdir,
      write: false,
      metafile: true,
      logLevel: 'silent',
      bundle: true,
      format: 'esm',
      target: 'es2022',
      minify: !dev,
      sourcemap: dev && 'inline',
      entryNames: dev ? '[name]' : '[name]-[hash]',
      chunkNames: 'chunk-[hash]',
      assetNames: 'file-[hash]',
      define: { 'process.env.NODE_ENV': JSON.stringify(dev ? 'development' : 'production') },
      ...build,
      loader: {
        ...Object.fromEntries(loaders(MEDIA_EXTENSIONS, inline ? 'dataurl' : 'file')),
        ...Object.fromEntries(loaders(TEXT_EXTENSIONS, 'text')),
        ...build.loader,
      },
      plugins: [runtime, ...(build.plugins ?? []), ...(build.bundle === false ? [] : [ownModules])],
    })
    .catch((error) => Promise.reject(explain(error)));
  for (const { text, location } of result.warnings)
    warn?.(location ? `${location.file}:${location.line}: ${text}` : text);

  const files = new Map(result.outputFiles?.map(({ path, contents }) => [relativePath(outdir, path), contents]));
  const named = (extension: string) =>
    [...files.keys()].find((name) => !/^(chunk|file)-/.test(name) && name.endsWith(extension));
  const inputs = Object.keys(result.metafile?.inputs ?? {}).filter((path) => !/^[\w-]{2,}:|^</.test(path));
  return { files, script: named('.js'), style: named('.css'), inputs: inputs.map((path) => resolve(root, path)) };
}
