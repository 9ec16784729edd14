import { build } from 'esbuild';

/** One small file with no imports, for browsers, Node and Bun alike. */
export default async function buildRuntime() {
  await build({
    entryPoints: ['src/runtime/index.ts'],
    outfile: 'dist/runtime/index.js',
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    banner: { js: '/*! Kiln runtime, MIT. Includes fzstd, MIT, Copyright (c) 2020 Arjun Barrett. */' },
    logLevel: 'warning',
  });
}
