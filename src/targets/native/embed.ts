import { alignUp } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';
import { sha256 } from '../../base/hash.ts';
import { c, fillTemplate } from '../../base/template.ts';
import { formatBytes } from '../../base/text.ts';
import { readContent } from '../files.ts';
import type { Content, Files } from '../target.ts';

/** Console hardware reads textures from multiples of 32. */
const ALIGNMENT = 32;
/** Linkers address static data with 32 signed bits, and compilers need tens of bytes of memory per array element. */
const LIMITS = { incbin: 2_000_000_000, bytes: 120_000_000 };
const BYTES_PER_LINE = 32;

export type Embedding = 'incbin' | 'bytes';

export interface Embedded {
  /** C and C++ text that defines `const unsigned char SYMBOL[]`. It must go into the source file itself. */
  definition: string;
  /** Where each content lies in the array. A zero byte follows each, so text can be used as a C string. */
  spans: { offset: number; size: number }[];
  /** What must lie beside the source file. */
  files: Files;
}

/** Written straight into a buffer: joining a string per byte takes many times as long. */
function decimalList(data: Uint8Array): string {
  const text = Buffer.allocUnsafe(data.length * 4 + Math.ceil(data.length / BYTES_PER_LINE));
  const [zero, comma, newline] = Buffer.from('0,\n');
  let length = 0;
  for (let index = 0; index < data.length; index++) {
    const byte = data[index];
    if (index % BYTES_PER_LINE === 0) text[length++] = newline;
    if (byte >= 100) text[length++] = zero + ((byte / 100) | 0);
    if (byte >= 10) text[length++] = zero + (((byte / 10) | 0) % 10);
    text[length++] = zero + (byte % 10);
    text[length++] = comma;
  }
  return text.toString('latin1', 0, length);
}

/** Joins `contents` into one array for the source file called `source`, such as `EmbeddedAssets.c`. */
export function embed(source: string, symbol: string, contents: Content[], method: Embedding): Embedded {
  const parts = contents.map(readContent);
  let end = 0;
  const spans = parts.map(({ length }) => {
    const offset = end;
    end = alignUp(offset + length + 1, ALIGNMENT);
    return { offset, size: length };
  });
  if (end > LIMITS[method]) {
    const sizes = `${formatBytes(end)} is too much to embed as "${method}" (the limit is ${formatBytes(LIMITS[method])})`;
    throw new KilnError(`${sizes}; ship the assets beside the executable`, { file: source });
  }
  const data = Buffer.alloc(end || 1);
  for (const [index, part] of parts.entries()) data.set(part, spans[index].offset);

  const values = { SYMBOL: symbol, ALIGNMENT };
  if (method === 'bytes' || end === 0) {
    const definition = fillTemplate('native/bytes.c.in', { ...values, BYTES: decimalList(data) });
    return { definition, spans, files: new Map() };
  }
  const name = `${source}.bin`;
  const definition = fillTemplate('native/incbin.c.in', { ...values, NAME: c(name), HASH: sha256(data) });
  return { definition, spans, files: new Map([[name, data]]) };
}
