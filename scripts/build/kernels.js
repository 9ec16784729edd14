// Compiles each assembly/NAME.ts, with its parts in assembly/NAME/, into dist/NAME.wasm.
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';

const CACHE = 'node_modules/.cache/kiln-kernels';
const FLAGS = [
  ...['-O3', '--enable', 'simd', '--runtime', 'stub', '--use', 'abort='],
  ...['--noAssert', '--uncheckedBehavior', 'always'],
  // It warns of vectors passed between source files as if they were passed to JavaScript.
  ...['--disableWarning', '112'],
];

const sourcesIn = (folder) => (existsSync(folder) ? readdirSync(folder) : []).filter((name) => name.endsWith('.ts'));

/** The compiler takes seconds, so its output is kept under a hash of all that goes into it. */
function cachedPath(name) {
  const hash = createHash('sha256').update(FLAGS.join(' '));
  const parts = sourcesIn(`assembly/${name}`).map((part) => `assembly/${name}/${part}`);
  for (const path of ['node_modules/assemblyscript/package.json', `assembly/${name}.ts`, ...parts.sort()]) {
    hash.update(path).update(readFileSync(path));
  }
  return `${CACHE}/${name}-${hash.digest('hex').slice(0, 32)}.wasm`;
}

async function compile(name, target) {
  const asc = await import('assemblyscript/asc');
  const partial = `${target}.${process.pid}.wasm`;
  const { error, stderr } = await asc.main([`assembly/${name}.ts`, '-o', partial, ...FLAGS]);
  if (error) throw new Error(`assembly/${name}.ts did not compile:\n${stderr}`);
  renameSync(partial, target);
}

export default async function buildKernels() {
  mkdirSync('dist', { recursive: true });
  for (const file of sourcesIn('assembly')) {
    const name = file.slice(0, -'.ts'.length);
    const cached = cachedPath(name);
    if (!existsSync(cached)) await compile(name, cached);
    copyFileSync(cached, `dist/${name}.wasm`);
  }
}
