import { ByteReader, ByteWriter } from '../base/bytes.ts';
import { KilnError } from '../base/errors.ts';
import { decodePath } from './entry-paths.ts';
import type { PackEntry, PackFormat } from './format.ts';
import { CONTAINER_HEADER_SIZE, fnv1a32, unwrapContent, wrapContent } from './static-content.ts';
import { withContent } from './store.ts';

const SIGNATURE = 'PLYPAK1\0';
const VERSION = 1;
const CHECKED_HEADER_SIZE = 24;
const HEADER_SIZE = 32;
const RECORD_SIZE = 24;
/** The engine seeks with a signed 32-bit offset on consoles. */
const MAX_SIZE = 2 ** 31 - 1;
/** Far above the engine's 260, and low enough that a damaged index cannot fill memory with keys. */
const MAX_KEY_SIZE = 4096;

function fnv1a64(bytes: Uint8Array): bigint {
  let hash = 0xcbf29ce484222325n;
  for (const byte of bytes) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash;
}

/** Polyphase's pack: a header, a Static Content container per entry, then the index in another. */
export const contentPak: PackFormat = {
  name: 'content-pak',
  extension: '.pak',
  signatures: [SIGNATURE],
  unwrap: unwrapContent,

  async write(output, inputs) {
    const append = (size: number, read: () => Uint8Array) => {
      const offset = output.length;
      if (offset + CONTAINER_HEADER_SIZE + size > MAX_SIZE) throw new KilnError('a Content.pak holds at most 2 GiB');
      output.write(wrapContent(read()));
      return { offset, size: output.length - offset };
    };
    output.reserve(HEADER_SIZE);
    const records = inputs.map((input) => {
      const key = Buffer.from(input.path);
      const stored = withContent(input, (content) => append(content.size, () => content.read(0, content.size)));
      return { key, hash: fnv1a64(key), ...stored };
    });
    // The engine finds a key by binary search.
    records.sort((a, b) => Number(a.hash - b.hash));

    const table = new ByteWriter();
    let keyOffset = 0;
    for (const { hash, offset, size, key } of records) {
      table.u64(hash).u32(offset).u32(size).u32(keyOffset).u32(key.length);
      keyOffset += key.length;
    }
    for (const { key } of records) table.bytes(key);
    const index = append(table.length, () => table.finish());

    const header = new ByteWriter().text(SIGNATURE).u32(VERSION).u32(records.length).u32(index.offset).u32(index.size);
    output.writeAt(0, header.u32(fnv1a32(header.finish())).finish());
  },

  async readIndex(file) {
    const header = new ByteReader(file.read(0, HEADER_SIZE), 'header').seek(SIGNATURE.length);
    const [version, count, indexOffset, indexSize, check] = Array.from({ length: 5 }, () => header.u32());
    if (check !== fnv1a32(header.source.subarray(0, CHECKED_HEADER_SIZE))) throw new KilnError('the header is damaged');
    if (version !== VERSION) throw new KilnError(`the pack has version ${version}; only ${VERSION} can be read`);

    const index = new ByteReader(unwrapContent(file.read(indexOffset, indexSize)), 'index');
    const records = new ByteReader(index.bytes(count * RECORD_SIZE), 'index');
    const keys = new ByteReader(index.bytes(index.remaining), 'index');
    const entries: PackEntry[] = [];
    for (let previous = 0n; records.remaining > 0;) {
      const hash = records.bigU64();
      const [offset, storedSize, keyOffset, keySize] = Array.from({ length: 4 }, () => records.u32());
      const key = keys.seek(keyOffset).bytes(keySize);
      const size = storedSize - CONTAINER_HEADER_SIZE;
      if (size < 0 || keySize > MAX_KEY_SIZE || hash < previous || hash !== fnv1a64(key)) {
        throw new KilnError('the index is damaged');
      }
      entries.push({ path: decodePath(key), offset, storedSize, size, compression: 'none', dependencies: [] });
      previous = hash;
    }
    return { version, entries: entries.sort((a, b) => a.offset - b.offset) };
  },
};
