// Android's compiled XML and its resource table are both trees of these chunks.
import { ByteWriter } from '../../base/bytes.ts';

const CHUNK_HEADER_SIZE = 8;
const STRING_POOL = 0x0001;
const STRING_POOL_HEADER_SIZE = 28;
const VALUE_SIZE = 8;

const VALUE_TYPES = { reference: 0x01, string: 0x03, integer: 0x10, flags: 0x11, boolean: 0x12 };

/** Type, header size and whole size; the rest of the header; the body. */
export function chunk(type: number, header: ByteWriter, ...body: Uint8Array[]): Uint8Array {
  const writer = new ByteWriter()
    .u16(type)
    .u16(CHUNK_HEADER_SIZE + header.length)
    .u32(0)
    .bytes(header.finish());
  for (const part of body) writer.bytes(part);
  return writer.align(4).setU32(4, writer.length).finish();
}

/** UTF-16 strings of under 32,768 units. */
export function stringPool(strings: string[]): Uint8Array {
  const offsets = new ByteWriter();
  const text = new ByteWriter();
  for (const string of strings) {
    offsets.u32(text.length);
    text.u16(string.length).bytes(Buffer.from(string, 'utf16le')).u16(0);
  }
  const [styleCount, flags, stylesStart] = [0, 0, 0];
  const header = new ByteWriter().u32(strings.length).u32(styleCount).u32(flags);
  header.u32(STRING_POOL_HEADER_SIZE + offsets.length).u32(stylesStart);
  return chunk(STRING_POOL, header, offsets.finish(), text.finish());
}

export function writeValue(writer: ByteWriter, type: keyof typeof VALUE_TYPES, data: number): ByteWriter {
  return writer.u16(VALUE_SIZE).u8(0).u8(VALUE_TYPES[type]).u32(data);
}
