import { KilnError } from '../base/errors.ts';
import { sha256 } from '../base/hash.ts';
import { once } from '../base/once.ts';
import { compareText } from '../base/text.ts';
import { blocksOf, type InputFile, sliceOf } from './file.ts';
import type { PackFormat, PackIndex } from './format.ts';
import {
  ALIGNMENT,
  ASSETS,
  BLOCK_SIZE,
  ENTRIES,
  fnv1a,
  GROUPS,
  HEADER,
  HEADER_SIZE,
  KPAK_SIGNATURE,
  KPAK_VERSION,
  KpakIndex,
  MAX_INDEX_SIZE,
  RECORD,
  RECORD_SIZES,
  readHeader,
  recordOffset,
  viewOf,
} from './kpak-layout.ts';
import { DEFAULT_ZSTD_LEVEL, type Hashed, loadCompressor, storeDistinct, storePlain } from './store.ts';

/** Sorts by the UTF-8 bytes of the names, which is the order of `strcmp`. */
function sortByName<T>(items: T[], nameOf: (item: T) => string): T[] {
  // UTF-16 order differs only in that surrogates sort before U+E000 and up.
  const keyOf = (name: string) =>
    name.replace(/[\ud800-\udbff\uffff]/g, (unit) => `\uffff${unit === '\uffff' ? '\0' : unit}`);
  return items
    .map((item) => ({ item, key: keyOf(nameOf(item)) }))
    .sort((a, b) => compareText(a.key, b.key))
    .map(({ item }) => item);
}

/** The text of each record of each table: its strings, each ended by a zero byte. */
type Texts = string[][];

function indexSizeOf(texts: Texts): number {
  const counts = texts.map((table) => table.length);
  return texts.flat().reduce((size, text) => size + Buffer.byteLength(text), recordOffset(counts, texts.length, 0));
}

function encodeIndex(texts: Texts, stored: Hashed[], indexSize: number, packSize: number): Buffer {
  const index = Buffer.alloc(indexSize);
  const view = viewOf(index);
  const counts = texts.map((table) => table.length);
  let textOffset = recordOffset(counts, texts.length, 0);
  for (const [table, rows] of texts.entries()) {
    view.setUint32(HEADER.counts + 4 * table, rows.length, true);
    for (const [position, text] of rows.entries()) {
      const at = recordOffset(counts, table, position);
      const textSize = index.write(text, textOffset);
      view.setUint32(at + RECORD.textOffset, textOffset, true);
      view.setUint32(at + RECORD.textSize, textSize, true);
      if (table === ENTRIES) {
        const entry = stored[position];
        view.setUint32(at + RECORD.compression, entry.compression === 'zstd' ? 1 : 0, true);
        view.setBigUint64(at + RECORD.offset, BigInt(entry.offset), true);
        view.setBigUint64(at + RECORD.storedSize, BigInt(entry.storedSize), true);
        view.setBigUint64(at + RECORD.size, BigInt(entry.size), true);
        index.write(entry.hash, at + RECORD.hash, 'hex');
      }
      const fieldsCheck = fnv1a(index.subarray(at + RECORD.textOffset, at + RECORD_SIZES[table]));
      view.setUint32(at + RECORD.check, fnv1a(index.subarray(textOffset, textOffset + textSize), fieldsCheck), true);
      textOffset += textSize;
    }
  }
  index.write(KPAK_SIGNATURE);
  view.setUint32(HEADER.version, KPAK_VERSION, true);
  view.setUint32(HEADER.indexSize, indexSize, true);
  view.setBigUint64(HEADER.packSize, BigInt(packSize), true);
  index.write(sha256(index.subarray(HEADER.counts)), HEADER.id, 'hex');
  view.setUint32(HEADER.check, fnv1a(index.subarray(HEADER.indexSize, HEADER_SIZE)), true);
  return index;
}

export const headerOf = (file: InputFile) => readHeader(file.read(0, Math.min(file.size, HEADER_SIZE)));

/** The whole index, in memory and checked against the pack's id. */
function loadIndex(file: InputFile): KpakIndex {
  const header = headerOf(file);
  const bytes = file.read(0, header.indexSize);
  if (sha256(bytes.subarray(HEADER.counts)) !== header.id) throw new KilnError("the pack's index is damaged");
  return new KpakIndex(header, (offset, length) => bytes.subarray(offset, offset + length));
}

/** The gaps between entries are the only bytes that no checksum covers. */
function checkPadding(file: InputFile, { entries }: PackIndex): void {
  let end = headerOf(file).indexSize;
  const ranges = [...entries.toSorted((a, b) => a.offset - b.offset), { offset: file.size, storedSize: 0 }];
  for (const { offset, storedSize } of ranges) {
    for (const gap of offset > end ? blocksOf(sliceOf(file, end, offset - end)) : []) {
      if (gap.some(Boolean)) throw new KilnError(`the padding at byte ${end} is damaged`);
    }
    end = Math.max(end, offset + storedSize);
  }
}

export const kpak: PackFormat = {
  name: 'kpak',
  extension: '.kpak',
  signatures: [KPAK_SIGNATURE],
  frameSize: BLOCK_SIZE,

  async write(output, unsorted, { level = DEFAULT_ZSTD_LEVEL, assets = new Map(), groups = [] }) {
    const inputs = sortByName(unsorted, ({ path }) => path);
    const texts = [
      inputs.map(({ path, dependencies = [] }) => [path, ...dependencies]),
      sortByName([...assets], ([key]) => key).map(([key, files]) => [key, ...files]),
      sortByName(groups, ({ name }) => name).map(({ name, file, id, size, shared }) => [
        name,
        file,
        id,
        size,
        ...shared,
      ]),
    ].map((rows) => rows.map((strings) => `${strings.join('\0')}\0`));
    const indexSize = indexSizeOf(texts);
    if (indexSize > MAX_INDEX_SIZE) throw new KilnError('the index would be over 1 GiB; split the pack into groups');

    output.reserve(indexSize);
    const compress = await loadCompressor(output, { compression: 'zstd', level, blockSize: BLOCK_SIZE });
    const stored = storeDistinct(inputs, (input, content) => {
      output.align(ALIGNMENT);
      return compress(input, content) ?? storePlain(output, content);
    });
    output.writeAt(0, encodeIndex(texts, stored, indexSize, output.length));
  },

  async readIndex(file) {
    const header = headerOf(file);
    if (file.size < header.packSize)
      throw new KilnError(`the pack ends early: it should have ${header.packSize} bytes`);
    if (file.size > header.packSize) throw new KilnError('the pack has stray bytes after its end');
    const index = new KpakIndex(header, (offset, length) => file.read(offset, length));
    const listEntries = once(() => loadIndex(file).entries());
    return {
      version: KPAK_VERSION,
      id: header.id,
      groups: index.groups(),
      find: (path) => index.findEntry(path),
      get entries() {
        return listEntries();
      },
    };
  },

  verify(file, contents) {
    const index = loadIndex(file);
    for (const table of [ENTRIES, ASSETS, GROUPS]) {
      const names = index.rows(table).map(([name]) => name);
      const isSorted = sortByName(names, (name) => name).every((name, position) => name === names[position]);
      if (!isSorted) throw new KilnError("the pack's index is out of order");
    }
    checkPadding(file, contents);
  },
};
