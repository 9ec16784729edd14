import { ByteWriter } from '../../base/bytes.ts';
import { chunk, stringPool, writeValue } from './chunks.ts';

const CHUNKS = { table: 0x0002, package: 0x0200, type: 0x0201, typeSpec: 0x0202 };
const PACKAGE_ID = 0x7f;
const PACKAGE_NAME_SIZE = 256;
const PACKAGE_HEADER_SIZE = 288;
const CONFIG_SIZE = 64;
const TYPE_HEADER_SIZE = 20 + CONFIG_SIZE;
const ENTRY_SIZE = 8;
const XXXHDPI = 640;

export const ICON = { id: 0x7f010000, path: 'res/mipmap/icon.png', size: 192 };

/** A `resources.arsc` whose one resource is the launcher icon. */
export function resourceTable(packageName: string): Uint8Array {
  const [typeId, entryCount] = [1, 1];
  const spec = chunk(CHUNKS.typeSpec, new ByteWriter().u32(typeId).u32(entryCount), new Uint8Array(4));

  const typeHeader = new ByteWriter()
    .u32(typeId)
    .u32(entryCount)
    .u32(TYPE_HEADER_SIZE + 4 * entryCount);
  // The configuration: any network, locale, orientation and touch screen; a density; any of the rest.
  typeHeader
    .u32(CONFIG_SIZE)
    .zeros(10)
    .u16(XXXHDPI)
    .zeros(CONFIG_SIZE - 16);
  const [offset, flags, nameIndex, pathIndex] = [0, 0, 0, 0];
  const entry = writeValue(new ByteWriter().u32(offset).u16(ENTRY_SIZE).u16(flags).u32(nameIndex), 'string', pathIndex);
  const type = chunk(CHUNKS.type, typeHeader, entry.finish());

  const [typeNames, entryNames] = [stringPool(['mipmap']), stringPool(['icon'])];
  const name = Buffer.alloc(PACKAGE_NAME_SIZE);
  name.write(packageName, 0, PACKAGE_NAME_SIZE - 2, 'utf16le');
  const header = new ByteWriter().u32(PACKAGE_ID).bytes(name);
  header
    .u32(PACKAGE_HEADER_SIZE)
    .u32(0)
    .u32(PACKAGE_HEADER_SIZE + typeNames.length)
    .zeros(8);
  const contents = chunk(CHUNKS.package, header, typeNames, entryNames, spec, type);
  return chunk(CHUNKS.table, new ByteWriter().u32(1), stringPool([ICON.path]), contents);
}
