import { ByteReader, ByteWriter } from '../base/bytes.ts';
import { KilnError } from '../base/errors.ts';
import { decodePath } from './entry-paths.ts';
import type { PackEntry, PackFormat } from './format.ts';
import { storePlain, withContent } from './store.ts';

const SIGNATURE = 'FBAP';
const VERSION = 1;
const HEADER_SIZE = 10;
/** A record less its path: the path's length, the offset and the size. */
const RECORD_SIZE = 14;
const MAX_ENTRY_SIZE = 2 ** 32 - 1;

/** FreeBodyEngine's pack: a header, a table, then the entries, with no compression and no checksum. */
export const fbap: PackFormat = {
  name: 'fbap',
  extension: '.pak',
  signatures: [SIGNATURE],

  async write(output, inputs) {
    output.reserve(inputs.reduce((size, { path }) => size + RECORD_SIZE + Buffer.byteLength(path), HEADER_SIZE));
    const table = new ByteWriter().text(SIGNATURE).u16(VERSION).u32(inputs.length);
    for (const input of inputs) {
      const { offset, size } = withContent(input, (content) => {
        if (content.size > MAX_ENTRY_SIZE)
          throw new KilnError(`"${input.path}" is over the 4 GiB that a .pak entry holds`);
        return storePlain(output, content);
      });
      table.u16(Buffer.byteLength(input.path)).text(input.path).u64(offset).u32(size);
    }
    output.writeAt(0, table.finish());
  },

  async readIndex(file) {
    const header = new ByteReader(file.read(0, HEADER_SIZE), 'header').seek(SIGNATURE.length);
    const [version, count] = [header.u16(), header.u32()];
    if (version !== VERSION) throw new KilnError(`the pack has version ${version}; only ${VERSION} can be read`);
    // As in the engine, the last of several entries with one path wins.
    const entries = new Map<string, PackEntry>();
    for (let at = HEADER_SIZE, left = count; left > 0; left--) {
      const pathSize = file.read(at, 2).readUInt16LE();
      if (pathSize === 0) throw new KilnError("the pack's table is damaged");
      const record = new ByteReader(file.read(at, RECORD_SIZE + pathSize), 'table').seek(2);
      const [path, offset, size] = [decodePath(record.bytes(pathSize)), record.u64(), record.u32()];
      entries.set(path, { path, offset, storedSize: size, size, compression: 'none', dependencies: [] });
      at += record.offset;
    }
    return { version, entries: [...entries.values()] };
  },
};
