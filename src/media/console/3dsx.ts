import { ByteReader, ByteWriter } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';

const HEADER_SIZE = 32;
const EXTENDED_HEADER_SIZE = 44;
const SEGMENTS = 3;

/** A 3DS homebrew executable, taken apart. */
export interface Executable3dsx {
  /** The first 32 bytes. */
  header: Uint8Array;
  /** Relocation headers, segments and relocations. Nothing in them is a file offset. */
  program: Uint8Array;
  smdh?: Uint8Array;
  romfs?: Uint8Array;
}

export function read3dsx(bytes: Uint8Array): Executable3dsx {
  const reader = new ByteReader(bytes, '3DSX');
  if (reader.text(4) !== '3DSX') throw new KilnError('the file is not a 3DSX');
  const headerSize = reader.u16();
  const relocationHeaderSize = reader.u16();
  const [, , code, readOnly, dataWithBss, bss] = Array.from({ length: 6 }, () => reader.u32());
  if (headerSize < HEADER_SIZE || relocationHeaderSize % 4 !== 0 || bss > dataWithBss) {
    throw new KilnError('the 3DSX header is damaged');
  }
  const [smdhOffset, smdhSize, romfsOffset] = [0, 1, 2].map(() =>
    headerSize >= EXTENDED_HEADER_SIZE ? reader.u32() : 0,
  );

  reader.seek(headerSize);
  let relocations = 0;
  for (let list = 0; list < (SEGMENTS * relocationHeaderSize) / 4; list++) relocations += reader.u32();
  reader.skip(code + readOnly + dataWithBss - bss + 4 * relocations);
  return {
    header: bytes.subarray(0, HEADER_SIZE),
    program: bytes.subarray(headerSize, reader.offset),
    smdh: smdhSize > 0 ? reader.seek(smdhOffset).bytes(smdhSize) : undefined,
    romfs: romfsOffset > 0 ? reader.seek(romfsOffset).bytes(reader.remaining) : undefined,
  };
}

/** Puts one together again. With `read3dsx`, this attaches an icon and files to a program without a compiler. */
export function encode3dsx({ header, program, smdh, romfs }: Executable3dsx & { smdh: Uint8Array }): Uint8Array {
  const writer = new ByteWriter('little', 64 + program.length + smdh.length + (romfs?.length ?? 0));
  writer.text('3DSX').u16(EXTENDED_HEADER_SIZE).bytes(header.subarray(6));
  writer
    .u32(EXTENDED_HEADER_SIZE + program.length)
    .u32(smdh.length)
    .u32(0);
  writer.bytes(program).bytes(smdh).align(4);
  if (romfs) writer.setU32(0x28, writer.length).bytes(romfs);
  return writer.finish();
}
