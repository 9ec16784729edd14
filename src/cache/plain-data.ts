import { alignUp, ByteReader, bytesOf } from '../base/bytes.ts';
import { KilnError } from '../base/errors.ts';
import { sha256 } from '../base/hash.ts';

// Plain data is JSON values and typed arrays. It is what steps take and give, and what the cache holds.

const ARRAY_TYPES = {
  Uint8Array,
  Uint8ClampedArray,
  Int8Array,
  Uint16Array,
  Int16Array,
  Uint32Array,
  Int32Array,
  Float32Array,
  Float64Array,
};
type ArrayName = keyof typeof ARRAY_TYPES;
type TypedArray = InstanceType<(typeof ARRAY_TYPES)[ArrayName]>;

/**
 * The key of an object that stands for something JSON cannot hold. A table of characters could have any single one as
 * a key, and one that needs escaping is slower to write.
 */
const MARK = '\x7fkiln';
const ALIGNMENT = 8;

const keepNumber = (value: number): unknown => value;
const markNumber = (value: number): unknown => ({ [MARK]: Object.is(value, -0) ? '-0' : String(value) });

/** Plain data with its typed arrays replaced, and the numbers that JSON would change. Parts with neither are shared. */
function transform(value: unknown, onArray: (array: TypedArray) => unknown, onOddNumber = keepNumber): unknown {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0) ? value : onOddNumber(value);
  if (value === null || value === undefined || typeof value === 'string' || typeof value === 'boolean') return value;
  if (Array.isArray(value)) {
    let list = value;
    for (let index = 0; index < value.length; index++) {
      if (typeof value[index] === 'string') continue;
      const item = transform(value[index], onArray, onOddNumber);
      if (item === value[index]) continue;
      if (list === value) list = value.slice();
      list[index] = item;
    }
    return list;
  }
  if (ArrayBuffer.isView(value) && (value as TypedArray)[Symbol.toStringTag] in ARRAY_TYPES) {
    return onArray(value as TypedArray);
  }
  const prototype = Object.getPrototypeOf(value);
  if (prototype !== Object.prototype && prototype !== null) {
    throw new KilnError(`a step takes and gives JSON values and typed arrays, not a ${prototype.constructor.name}`);
  }
  const fields = value as Record<string, unknown>;
  let record = fields;
  for (const key in fields) {
    const item = transform(fields[key], onArray, onOddNumber);
    if (item === fields[key]) continue;
    if (record === fields) record = { ...fields };
    record[key] = item;
  }
  return record;
}

const arrayHashes = new WeakMap<TypedArray, string>();

/** A hash of the contents, and how many bytes the arrays hold. */
export function hashPlainData(value: unknown): string {
  const hashArray = (array: TypedArray) => {
    // Only shared arrays are remembered: a plugin may well refill an ordinary one between two steps.
    const hash = arrayHashes.get(array) ?? sha256(bytesOf(array));
    if (array.buffer instanceof SharedArrayBuffer) arrayHashes.set(array, hash);
    return { [MARK]: [array[Symbol.toStringTag], hash] };
  };
  return sha256(JSON.stringify([transform(value, hashArray, markNumber)]));
}

export function weighPlainData(value: unknown): number {
  let bytes = 0;
  transform(value, (array) => {
    bytes += array.byteLength;
  });
  return bytes;
}

/** Posting a view to a thread copies its whole buffer, so views of a part are cut loose first. `made` gets their buffers. */
export function compactPlainData<T>(value: T, made: ArrayBuffer[] = []): T {
  return transform(value, (array) => {
    if (array.buffer instanceof SharedArrayBuffer || array.byteLength === array.buffer.byteLength) return array;
    const { buffer } = bytesOf(array).slice();
    made.push(buffer);
    return new ARRAY_TYPES[array[Symbol.toStringTag]](buffer);
  }) as T;
}

const PADDINGS = Array.from({ length: ALIGNMENT }, (_, length) => new Uint8Array(length));
const paddingAfter = (length: number) => PADDINGS[alignUp(length, ALIGNMENT) - length];

/** Layout: u32 length, JSON, then each array; all start on multiples of eight. Returned in parts, to save a copy. */
export function encodePlainData(value: unknown): Uint8Array[] {
  const parts: Uint8Array[] = [];
  let offset = 0;
  const place = (array: TypedArray) => {
    const mark = { [MARK]: [array[Symbol.toStringTag], offset, array.length] };
    parts.push(array instanceof Uint8Array ? array : bytesOf(array), paddingAfter(array.byteLength));
    offset += alignUp(array.byteLength, ALIGNMENT);
    return mark;
  };
  const head = Buffer.from(`size${JSON.stringify({ value: transform(value, place, markNumber) })}`);
  head.writeUInt32LE(head.length - 4);
  return [head, paddingAfter(head.length), ...parts];
}

/** The arrays are views of `encoded`. */
export function decodePlainData(encoded: Uint8Array): unknown {
  const bytes = encoded.byteOffset % ALIGNMENT === 0 ? encoded : new Uint8Array(encoded);
  const reader = new ByteReader(bytes, 'cache entry');
  const json = reader.text(reader.u32());
  const start = alignUp(reader.offset, ALIGNMENT);
  const revive = (_key: string, value: { [MARK]?: string | [ArrayName, number, number] } | null) => {
    const mark = value?.[MARK];
    if (mark === undefined) return value;
    if (typeof mark === 'string') return Number(mark);
    const type = ARRAY_TYPES[mark[0]];
    const view = reader.seek(start + mark[1]).bytes(mark[2] * type.BYTES_PER_ELEMENT);
    return new type(view.buffer as ArrayBuffer, view.byteOffset, mark[2]);
  };
  return JSON.parse(json, revive).value;
}
