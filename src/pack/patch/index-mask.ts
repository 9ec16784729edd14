import { alignUp } from '../../base/bytes.ts';
import { ALIGNMENT, ENTRIES, fnv1a, RECORD, RECORD_SIZES, readHeader, recordOffset, viewOf } from '../kpak-layout.ts';

/**
 * One entry that grows moves all after it, and with that changes every later record of a .kpak's index.
 * Masking XORs each offset and checksum with the value that follows from the rest, so those records stay the same.
 */
export function maskIndex(index: Uint8Array, direction: 'mask' | 'unmask'): Uint8Array {
  const { counts, indexSize } = readHeader(index);
  const result = new Uint8Array(index);
  const plain = direction === 'mask' ? index : result;
  const [resultView, plainView] = [viewOf(result), viewOf(plain)];
  const xor = (at: number, value: number) => resultView.setUint32(at, resultView.getUint32(at, true) ^ value, true);
  const u64 = (at: number) => Number(plainView.getBigUint64(at, true));

  let textEnd = recordOffset(counts, RECORD_SIZES.length, 0);
  let dataEnd = indexSize;
  for (const [table, count] of counts.entries()) {
    for (let position = 0; position < count; position++) {
      const at = recordOffset(counts, table, position);
      xor(at + RECORD.textOffset, textEnd);
      if (table === ENTRIES) {
        const expected = alignUp(dataEnd, ALIGNMENT);
        xor(at + RECORD.offset, expected % 2 ** 32);
        xor(at + RECORD.offset + 4, Math.floor(expected / 2 ** 32));
        dataEnd = Math.max(dataEnd, u64(at + RECORD.offset) + u64(at + RECORD.storedSize));
      }
      const textStart = plainView.getUint32(at + RECORD.textOffset, true);
      textEnd = textStart + plainView.getUint32(at + RECORD.textSize, true);
      const fields = plain.subarray(at + RECORD.textOffset, at + RECORD_SIZES[table]);
      xor(at + RECORD.check, fnv1a(plain.subarray(textStart, textEnd), fnv1a(fields)));
    }
  }
  return result;
}
