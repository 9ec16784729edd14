import { crc32 } from 'node:zlib';
import { ByteWriter } from '../base/bytes.ts';
import { KilnError } from '../base/errors.ts';
import { blocksOf, type InputFile } from './file.ts';
import type { PackEntry, PackFormat, PackIndex, Stored } from './format.ts';
import { BLOCK_SIZE } from './kpak-layout.ts';
import { loadCompressor, storePlain, withContent } from './store.ts';

const DEFAULT_LEVEL = 6;
const MAX_LEVEL = 9;
const MAX_16 = 0xffff;
const MAX_32 = 0xffffffff;
const VERSION = 20;
const VERSION_ZIP64 = 45;
const MADE_ON_UNIX = 3 << 8;
const UTF8_NAMES = 1 << 11;
const DEFLATED = 8;
const JANUARY_1980 = (1 << 5) | 1;
const LOCAL_HEADER_SIZE = 30;

type Member = Stored & { name: Uint8Array; crc: number; headerOffset: number; executable?: boolean };

/** The fields that a local header and a central record share, up to the name's length. */
function writeSharedFields(writer: ByteWriter, member: Member, zip64: boolean): ByteWriter {
  writer.u16(zip64 ? VERSION_ZIP64 : VERSION).u16(UTF8_NAMES);
  writer.u16(member.compression === 'deflate' ? DEFLATED : 0);
  writer.u16(0).u16(JANUARY_1980).u32(member.crc);
  writer.u32(zip64 ? MAX_32 : member.storedSize).u32(zip64 ? MAX_32 : member.size);
  return writer.u16(member.name.length);
}

function zip64Field(values: number[]): Uint8Array {
  const writer = new ByteWriter('little', 32).u16(1).u16(8 * values.length);
  for (const value of values) writer.u64(value);
  return writer.finish();
}

/** It fills the space up to the data; zeros after the extra fields are how Android's tools align it. */
function localHeader(member: Member): Uint8Array {
  const zip64 = member.size >= MAX_32;
  const length = member.offset - member.headerOffset;
  const writer = writeSharedFields(new ByteWriter('little', length).text('PK\x03\x04'), member, zip64);
  writer.u16(length - LOCAL_HEADER_SIZE - member.name.length).bytes(member.name);
  if (zip64) writer.bytes(zip64Field([member.size, member.storedSize]));
  return writer.zeros(length - writer.length).finish();
}

function centralDirectory(members: Member[], start: number): Uint8Array {
  const writer = new ByteWriter();
  for (const member of members) {
    const zip64 = Math.max(member.size, member.headerOffset) >= MAX_32;
    const extra = zip64 ? zip64Field([member.size, member.storedSize, member.headerOffset]) : new Uint8Array();
    writeSharedFields(writer.text('PK\x01\x02').u16(MADE_ON_UNIX | VERSION_ZIP64), member, zip64);
    writer.u16(extra.length).zeros(6); // No comment, first disk, no text flag.
    writer.u32((member.executable ? 0o100755 : 0o100644) * 2 ** 16);
    writer.u32(zip64 ? MAX_32 : member.headerOffset);
    writer.bytes(member.name).bytes(extra);
  }
  const [count, size] = [members.length, writer.length];
  if (count >= MAX_16 || start + size >= MAX_32) {
    writer.text('PK\x06\x06').u64(44).u16(VERSION_ZIP64).u16(VERSION_ZIP64).zeros(8);
    writer.u64(count).u64(count).u64(size).u64(start);
    writer.text('PK\x06\x07').u32(0);
    writer.u64(start + size).u32(1);
  }
  writer.text('PK\x05\x06').zeros(4).u16(Math.min(count, MAX_16)).u16(Math.min(count, MAX_16));
  return writer.u32(Math.min(size, MAX_32)).u32(Math.min(start, MAX_32)).u16(0).finish();
}

async function readIndex(file: InputFile): Promise<PackIndex> {
  const { default: yauzl } = await import('yauzl');
  class Reader extends yauzl.RandomAccessReader {
    override read(buffer: Buffer, at: number, length: number, position: number, done: (error: Error | null) => void) {
      let failure: Error | null = null;
      try {
        buffer.set(file.read(position, length), at);
      } catch (error) {
        failure = error as Error;
      }
      queueMicrotask(() => done(failure));
    }
  }
  const archive = await yauzl.fromRandomAccessReaderPromise(new Reader(), file.size, { autoClose: false });
  const entries: PackEntry[] = [];
  for await (const member of archive.eachEntry()) {
    const path = member.fileName;
    if (path.endsWith('/')) continue;
    if (member.isEncrypted()) throw new KilnError(`"${path}" is encrypted`);
    if (![0, DEFLATED].includes(member.compressionMethod))
      throw new KilnError(`"${path}" is neither stored nor deflated`);
    const local = await archive.readLocalFileHeaderPromise(member);
    if (!local.fileName.equals(member.fileNameRaw)) throw new KilnError(`"${path}" has another name in its own header`);
    entries.push({
      path,
      offset: local.fileDataStart,
      storedSize: member.compressedSize,
      size: member.uncompressedSize,
      compression: member.compressionMethod === DEFLATED ? 'deflate' : 'none',
      crc32: member.crc32,
      dependencies: [],
      executable: ((member.externalFileAttributes >>> 16) & 0o100) !== 0,
    });
  }
  return { version: 1, entries };
}

export const zip: PackFormat = {
  name: 'zip',
  extension: '.zip',
  signatures: ['PK\x03\x04', 'PK\x05\x06'],
  readIndex,

  async write(output, inputs, { level = DEFAULT_LEVEL, align = 1 }) {
    const encoding = { compression: 'deflate', level: Math.min(level, MAX_LEVEL), blockSize: BLOCK_SIZE } as const;
    const compress = await loadCompressor(output, encoding);
    const members = inputs.map((input) =>
      withContent(input, (content): Member => {
        const name = Buffer.from(input.path);
        const headerOffset = output.length;
        output.reserve(LOCAL_HEADER_SIZE + name.length + (content.size >= MAX_32 ? zip64Field([0, 0]).length : 0));
        let stored = compress(input, content);
        if (!stored) {
          output.align(align);
          stored = storePlain(output, content);
        }
        let crc = 0;
        for (const block of blocksOf(content)) crc = crc32(block, crc);
        const member = { ...stored, name, crc, headerOffset, executable: input.executable };
        output.writeAt(headerOffset, localHeader(member));
        return member;
      }),
    );
    output.write(centralDirectory(members, output.length));
  },
};
