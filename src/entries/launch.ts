// Loads the bundle of `program.ts` from V8's compiled form of it, which spares every process and thread the parsing.
// Node 20 has no such cache of its own. The first run on each Node makes it, beside the bundle.
import { hash } from 'node:crypto';
import { accessSync, constants, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';

const filename = join(__dirname, 'program.txt');
const source = readFileSync(filename);
const cache = join(__dirname, `${process.version}-${process.arch}-${hash('sha256', source).slice(0, 16)}.compiled`);

const compile = (cachedData?: Buffer) => new Script(source.toString('latin1'), { filename, cachedData });

/** Functions are otherwise compiled only when first called, and would be missing from the cache. */
function compileWhole(): Script {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  setFlagsFromString('--no-lazy');
  // Without an offset, V8 would hand back the script that it made from a refused cache.
  const script = new Script(source.toString('latin1'), { filename, columnOffset: 1 });
  setFlagsFromString('--lazy');
  return script;
}

function compileAndKeep(): Script {
  try {
    accessSync(__dirname, constants.W_OK);
    const script = compileWhole();
    const temporary = `${cache}.${process.pid}.compiled`;
    writeFileSync(temporary, script.createCachedData(), { flush: true, flag: 'wx' });
    renameSync(temporary, cache);
    return script;
  } catch {
    // Kiln is installed where this user cannot write, and starts a little later.
    return compile();
  }
}

function load(): Script {
  const script = existsSync(cache) ? compile(readFileSync(cache)) : undefined;
  // V8 refuses code that was compiled under other flags.
  if (script && !script.cachedDataRejected) return script;
  return process.getBuiltinModule('node:worker_threads').isMainThread ? compileAndKeep() : (script ?? compile());
}

export const program = {};

load().runInThisContext()(
  pathToFileURL(filename).href,
  (specifier: string) => import(specifier),
  (specifier: string) => require('./resolve.js').resolve(specifier),
  program,
);
