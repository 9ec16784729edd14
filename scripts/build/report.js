import { build } from 'esbuild';

/** The script and the style that `kiln report --html` puts in its page. */
export default async function buildReport() {
  await build({
    entryPoints: ['src/report/page/main.tsx', 'src/report/page/style.css'],
    outdir: 'dist/report',
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    banner: {
      js: '/*! Includes Preact, MIT, Copyright Jason Miller, and d3-hierarchy, ISC, Copyright Mike Bostock. */',
    },
    logLevel: 'warning',
  });
}
