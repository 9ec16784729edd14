import { ByteReader, ByteWriter } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';
import { crcTable, updateCrc } from './crc.ts';
import { hasTag, UnsupportedSound } from './sound.ts';

export interface OggPage {
  /** Whether it starts in the middle of a packet. */
  continued: boolean;
  /** The stream's position in frames after the last packet that ends here, or -1 if none does. */
  granule: number;
  /** Segment sizes. One under 255 ends a packet. */
  lacing: Uint8Array;
  body: Uint8Array;
}

const FLAG = { continued: 1, first: 2, last: 4 };
const CHECKSUM_OFFSET = 22;
const CRC = crcTable(0x04c11db7, 32);
/** Any fixed number will do, where other encoders pick a random one. */
const SERIAL = 0x6e6c694b;

function checksum(page: Uint8Array): number {
  const head = updateCrc(CRC, 0, page, 0, CHECKSUM_OFFSET);
  const blanked = updateCrc(CRC, head, new Uint8Array(4), 0, 4);
  return updateCrc(CRC, blanked, page, CHECKSUM_OFFSET + 4, page.length);
}

/** Checks that the stream is whole and undamaged. */
export function readPages(bytes: Uint8Array): OggPage[] {
  const reader = new ByteReader(bytes, 'Ogg file');
  const pages: OggPage[] = [];
  let flags = 0;
  let lastSequence = 0;
  do {
    const start = reader.skip(5);
    flags = reader.u8();
    const granule = Number(BigInt.asIntN(64, reader.bigU64()));
    reader.skip(4);
    const sequence = reader.u32();
    const stated = reader.i32();
    const lacing = reader.bytes(reader.u8());
    const body = reader.bytes(lacing.reduce((sum, size) => sum + size, 0));
    if (checksum(bytes.subarray(start, reader.offset)) !== stated) {
      throw new KilnError(`the Ogg file is damaged at byte ${start}`);
    }
    if (pages.length > 0 && flags & FLAG.first) throw new UnsupportedSound('the Ogg file holds several streams');
    if (pages.length > 0 && sequence !== lastSequence + 1) {
      throw new KilnError(`the Ogg file lacks a page at byte ${start}`);
    }
    lastSequence = sequence;
    pages.push({ continued: (flags & FLAG.continued) !== 0, granule, lacing, body });
  } while (!(flags & FLAG.last) || hasTag(bytes, reader.offset, 'OggS'));
  return pages;
}

export function writePages(pages: OggPage[]): Uint8Array {
  const writer = new ByteWriter();
  for (const [sequence, { continued, granule, lacing, body }] of pages.entries()) {
    const start = writer.length;
    const place = (sequence === 0 ? FLAG.first : 0) | (sequence === pages.length - 1 ? FLAG.last : 0);
    writer.text('OggS').u8(0);
    writer.u8(place | (continued ? FLAG.continued : 0));
    writer.u64(granule).u32(SERIAL).u32(sequence).u32(0).u8(lacing.length).bytes(lacing).bytes(body);
    writer.setU32(start + CHECKSUM_OFFSET, checksum(writer.finish().subarray(start)));
  }
  return writer.finish();
}

export function* packetsOf(pages: OggPage[]): Generator<Uint8Array, undefined> {
  let parts: Uint8Array[] = [];
  for (const { lacing, body } of pages) {
    let start = 0;
    let end = 0;
    for (const size of lacing) {
      end += size;
      if (size === 255) continue;
      const tail = body.subarray(start, end);
      yield parts.length > 0 ? Buffer.concat([...parts, tail]) : tail;
      parts = [];
      start = end;
    }
    if (end > start) parts.push(body.subarray(start));
  }
}

/** A page of whole packets, which must fit in 255 segments. */
export function pageOf(packets: Uint8Array[], granule: number): OggPage {
  const lacing = packets.flatMap(({ length }) => [...Array(Math.floor(length / 255)).fill(255), length % 255]);
  return { continued: false, granule, lacing: Uint8Array.from(lacing), body: Buffer.concat(packets) };
}

export function finalGranule(pages: OggPage[]): number {
  return pages.findLast(({ granule }) => granule >= 0)?.granule ?? 0;
}
