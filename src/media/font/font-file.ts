// The containers that fonts come in. All hold the same tables as a TTF or OTF, which is called an sfnt.
import { ByteReader, ByteWriter } from '../../base/bytes.ts';
import { KilnError, messageOf } from '../../base/errors.ts';

export type FontFormat = 'ttf' | 'otf' | 'woff' | 'woff2';

const FORMATS: Record<string, FontFormat | undefined> = {
  '\0\x01\0\0': 'ttf',
  true: 'ttf',
  OTTO: 'otf',
  wOFF: 'woff',
  wOF2: 'woff2',
};
const MAX_BYTES = 2 ** 28;

function checkTables(reader: ByteReader): void {
  const count = reader.u16();
  reader.skip(6);
  const tags = Array.from({ length: count }, () => {
    const tag = reader.text(4);
    reader.skip(4); // Its checksum, which font tools often leave wrong
    if (reader.u32() + reader.u32() > reader.source.length) throw new KilnError('the font ends early');
    return tag;
  });
  const lacking = ['cmap', 'maxp'].find((tag) => !tags.includes(tag));
  if (lacking) throw new KilnError(`the font has no "${lacking}" table`);
}

/** Checks that a font file is whole, without unpacking it. */
export function probeFont(bytes: Uint8Array): FontFormat {
  const reader = new ByteReader(bytes, 'font', 'big');
  const signature = reader.text(4);
  // Of a collection, the first font is used.
  const format = FORMATS[signature === 'ttcf' ? reader.seek(reader.seek(12).u32()).text(4) : signature];
  if (!format) throw new KilnError('the file is not a TTF, OTF, WOFF or WOFF2 font');
  if (format === 'ttf' || format === 'otf') checkTables(reader);
  else if (reader.seek(8).u32() > bytes.length) throw new KilnError('the font ends early');
  else if (reader.seek(16).u32() > MAX_BYTES) throw new KilnError(`the font unpacks to over ${MAX_BYTES} bytes`);
  return format;
}

async function unpackWoff(bytes: Uint8Array): Promise<Uint8Array> {
  const { inflateSync } = await import('node:zlib');
  const reader = new ByteReader(bytes, 'font', 'big');
  const flavor = reader.seek(4).u32();
  const count = reader.seek(12).u16();
  const power = Math.floor(Math.log2(count));
  const writer = new ByteWriter('big').u32(flavor).u16(count);
  writer.u16(16 << power).u16(power);
  writer.u16(16 * count - (16 << power)).zeros(16 * count);
  for (let index = 0; index < count; index++) {
    reader.seek(44 + 20 * index);
    const [tag, offset, storedSize, size, checksum] = Array.from({ length: 5 }, () => reader.u32());
    if (writer.length + size > MAX_BYTES) throw new KilnError(`it unpacks to over ${MAX_BYTES} bytes`);
    const stored = reader.seek(offset).bytes(storedSize);
    const table = storedSize < size ? inflateSync(stored, { maxOutputLength: size }) : stored.subarray(0, size);
    for (const [field, value] of [tag, checksum, writer.length, size].entries()) {
      writer.setU32(12 + 16 * index + 4 * field, value);
    }
    writer.bytes(table).align(4);
  }
  return writer.finish();
}

async function unpackWoff2(bytes: Uint8Array): Promise<Uint8Array> {
  const { default: decompress } = await import('woff2-encoder/decompress');
  return decompress(bytes);
}

export async function toSfnt(bytes: Uint8Array): Promise<Uint8Array> {
  const format = probeFont(bytes);
  if (format === 'ttf' || format === 'otf') return bytes;
  const sfnt = await (format === 'woff' ? unpackWoff(bytes) : unpackWoff2(bytes)).catch((cause) => {
    throw new KilnError(`the ${format.toUpperCase()} is damaged: ${messageOf(cause)}`, { cause });
  });
  probeFont(sfnt);
  return sfnt;
}

export async function toWoff2(sfnt: Uint8Array): Promise<Uint8Array> {
  const { compress } = await import('woff2-encoder');
  return compress(sfnt).catch((cause) => {
    throw new KilnError('the font has damaged tables, so it cannot be made into WOFF2', { cause });
  });
}
