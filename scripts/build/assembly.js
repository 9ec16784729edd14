// Compiles each assembly/NAME.ts, with the files in assembly/NAME/ that it imports, to dist/NAME.wasm.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

const CACHE = 'node_modules/.cache/kiln';
const FLAGS = [
  ...['-O3', '--noAssert', '--uncheckedBehavior', 'always'],
  ...['--runtime', 'stub', '--enable', 'simd', '--use', 'abort='],
  // It warns of vectors passed between source files as if they were passed to JavaScript.
  ...['--disableWarning', '112'],
];

/** The compiler takes seconds to start, so results are kept by the hash of a kernel and its folder. */
function cachePath(name) {
  const parts = existsSync(`assembly/${name}`) ? readdirSync(`assembly/${name}`).map((file) => `${name}/${file}`) : [];
  const hash = createHash('sha256')
    .update(FLAGS.join())
    .update(readFileSync('node_modules/assemblyscript/package.json'));
  for (const file of [`${name}.ts`, ...parts.sort()]) hash.update(readFileSync(`assembly/${file}`));
  return `${CACHE}/${name}-${hash.digest('hex')}.wasm`;
}

async function compile(name, path) {
  const { main } = await import('assemblyscript/asc');
  const temporary = `${path}.${process.pid}.wasm`;
  const { error, stderr } = await main([`assembly/${name}.ts`, '--outFile', temporary, ...FLAGS]);
  if (error) throw new Error(`assembly/${name}.ts: ${error.message}\n${stderr}`);
  renameSync(temporary, path);
}

export default async function buildAssembly() {
  for (const folder of [CACHE, 'dist']) mkdirSync(folder, { recursive: true });
  for (const file of readdirSync('assembly').filter((name) => name.endsWith('.ts'))) {
    const name = file.slice(0, -3);
    const path = cachePath(name);
    if (!existsSync(path)) await compile(name, path);
    writeFileSync(`dist/${name}.wasm`, readFileSync(path));
  }
}
