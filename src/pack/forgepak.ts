import * as v from 'valibot';
import { ByteReader, ByteWriter } from '../base/bytes.ts';
import { KilnError } from '../base/errors.ts';
import { decodeText } from '../base/text.ts';
import { decompressZstd, loadZstd } from '../base/zstd.ts';
import type { PackFormat } from './format.ts';
import { DEFAULT_ZSTD_LEVEL, loadCompressor, storeDistinct, storePlain } from './store.ts';

/** Forge's bundles hold no file with this ending. */
export const SIDECAR = '.meta.json';

const SIGNATURE = 'FPAK';
const VERSION = 1;
const HEADER_SIZE = 24;
const ZSTD_MAGIC = 0xfd2fb528;
const MAX_TABLE_SIZE = 2 ** 28;
/** Forge reads an entry as one zstd frame, which has to be made in memory. Larger entries are stored. */
const MAX_COMPRESSED_SIZE = 2 ** 29;

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const tableSchema = v.array(
  v.object({
    path: v.string(),
    offset: count,
    size: count,
    original_size: count,
    compression: v.picklist(['none', 'zstd']),
    fingerprint: v.string(),
    dependencies: v.optional(v.array(v.string()), []),
  }),
);

/** Forge's bundle: a header, the entries, then a table of contents in JSON. */
export const forgepak: PackFormat = {
  name: 'forgepak',
  extension: '.forgepak',
  signatures: [SIGNATURE],

  async write(output, inputs, { level = DEFAULT_ZSTD_LEVEL }) {
    output.reserve(HEADER_SIZE);
    const compress = await loadCompressor(output, { compression: 'zstd', level, blockSize: MAX_COMPRESSED_SIZE });
    const stored = storeDistinct(
      inputs,
      (input, content) =>
        (content.size <= MAX_COMPRESSED_SIZE && compress(input, content)) || storePlain(output, content),
    );
    const rows = inputs.map(({ path, dependencies }, position) => {
      const { offset, storedSize, size, compression, hash } = stored[position];
      const optional = dependencies?.length ? { dependencies } : {};
      return { path, offset, size: storedSize, original_size: size, compression, fingerprint: hash, ...optional };
    });
    const json = Buffer.from(JSON.stringify(rows));
    if (json.length > MAX_TABLE_SIZE) throw new KilnError('the table of contents would be over 256 MiB');
    const table = level > 0 ? (await loadZstd()).compress(json, level) : json;
    const header = new ByteWriter().text(SIGNATURE).u32(VERSION).u32(rows.length).u64(output.length).u32(table.length);
    output.write(table);
    output.writeAt(0, header.finish());
  },

  async readIndex(file) {
    const header = new ByteReader(file.read(0, HEADER_SIZE), 'header').seek(SIGNATURE.length);
    const [version, entryCount] = [header.u32(), header.u32()];
    if (version !== VERSION) throw new KilnError(`the pack has version ${version}; only ${VERSION} can be read`);
    const [offset, storedSize] = [header.u64(), header.u32()];
    const table = file.read(offset, storedSize);
    const isCompressed = table.length >= 4 && table.readUInt32LE() === ZSTD_MAGIC;
    const json = isCompressed ? decompressZstd(table, MAX_TABLE_SIZE) : table;
    let rows: v.InferOutput<typeof tableSchema>;
    try {
      rows = v.parse(tableSchema, JSON.parse(decodeText(json)), { abortEarly: true });
    } catch (cause) {
      throw new KilnError('the table of contents is damaged', { cause });
    }
    if (rows.length !== entryCount)
      throw new KilnError(`the header counts ${entryCount} entries, the table ${rows.length}`);
    const entries = rows.map(({ size, original_size, fingerprint, ...rest }) => ({
      ...rest,
      storedSize: size,
      size: original_size,
      hash: fingerprint,
    }));
    return {
      version,
      entries,
      table: isCompressed ? { offset, storedSize, size: json.length, compression: 'zstd' } : undefined,
    };
  },
};
