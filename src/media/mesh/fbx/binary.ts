import { inflateSync } from 'node:zlib';
import { ByteReader } from '../../../base/bytes.ts';
import { KilnError } from '../../../base/errors.ts';
import { type Allowance, createAllowance } from '../limits.ts';
import { type FbxRecord, type FbxValue, integerValue, type LazyArray, MAX_DEPTH } from './record.ts';

const MAGIC = 'Kaydara FBX Binary';
const ARRAY_TYPES = { b: Uint8Array, c: Uint8Array, i: Int32Array, l: BigInt64Array, f: Float32Array, d: Float64Array };

export function isBinaryFbx(bytes: Uint8Array): boolean {
  return Buffer.from(bytes.subarray(0, MAGIC.length)).toString('latin1') === MAGIC;
}

export function parseBinaryFbx(bytes: Uint8Array): FbxRecord[] {
  if (bytes[22] === 1) throw new KilnError('the FBX is big-endian; save it again with a current tool');
  const reader = new ByteReader(bytes, 'FBX').seek(23);
  const size = reader.u32() >= 7500 ? () => reader.u64() : () => reader.u32();
  const allow = createAllowance();
  const readRecords = (end: number, depth: number): FbxRecord[] => {
    if (depth > MAX_DEPTH) throw new KilnError(`the FBX is nested more than ${MAX_DEPTH} deep`);
    const records: FbxRecord[] = [];
    // The top level must end with an empty record, which is how a file that was cut short shows.
    while (depth === 0 || reader.offset < end) {
      const recordEnd = size();
      const valueCount = size();
      size(); // The values' length in bytes.
      const name = reader.text(reader.u8());
      if (recordEnd === 0) break;
      if (recordEnd > bytes.length) throw new KilnError('the FBX ends early');
      const values: FbxValue[] = [];
      while (values.length < valueCount) values.push(readValue(reader, allow));
      const children = readRecords(recordEnd, depth + 1);
      if (recordEnd < reader.offset || recordEnd > end) throw new KilnError(`the FBX's "${name}" record is damaged`);
      reader.seek(recordEnd);
      records.push({ name, values, children });
    }
    return records;
  };
  return readRecords(bytes.length, 0);
}

function readValue(reader: ByteReader, allow: Allowance): FbxValue {
  const type = String.fromCharCode(reader.u8());
  if (type === 'C' || type === 'B' || type === 'Z') return reader.u8();
  if (type === 'Y') return reader.i16();
  if (type === 'I') return reader.i32();
  if (type === 'L') return integerValue(BigInt.asIntN(64, reader.bigU64()));
  if (type === 'F') return reader.f32();
  if (type === 'D') return reader.f64();
  if (type === 'R') return reader.bytes(reader.u32());
  // Binary files write "Model::Cube" as "Cube", 0, 1, "Model".
  if (type === 'S') return reader.text(reader.u32()).split('\0\x01').reverse().join('::');
  if (type in ARRAY_TYPES) return readArray(reader, type as keyof typeof ARRAY_TYPES, allow);
  throw new KilnError(`the FBX is damaged near byte ${reader.offset}`);
}

function readArray(reader: ByteReader, type: keyof typeof ARRAY_TYPES, allow: Allowance): LazyArray {
  const ArrayType = ARRAY_TYPES[type];
  const byteLength = reader.u32() * ArrayType.BYTES_PER_ELEMENT;
  const deflated = reader.u32() === 1;
  const stored = reader.bytes(reader.u32());
  allow(byteLength);
  return {
    read() {
      let bytes: Uint8Array | undefined;
      let cause: unknown;
      try {
        bytes = deflated ? inflateSync(stored, { maxOutputLength: byteLength + 1 }) : stored;
      } catch (error) {
        cause = error;
      }
      if (bytes?.length !== byteLength) throw new KilnError('an array in the FBX is damaged', { cause });
      const array = new ArrayType(new Uint8Array(bytes).buffer);
      return array instanceof BigInt64Array ? Array.from(array, Number) : array;
    },
  };
}
