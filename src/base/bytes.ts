import { KilnError } from './errors.ts';

export type Endian = 'little' | 'big';

/** The bytes behind any typed array, without a copy. */
export function bytesOf(view: ArrayBufferView): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

export function alignUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

/** Reads a binary layout top to bottom. Reading past the end throws "the <what> ends early". */
export class ByteReader {
  offset = 0;
  readonly source: Uint8Array;
  readonly #view: DataView;
  readonly #what: string;
  readonly #little: boolean;

  constructor(source: Uint8Array, what: string, endian: Endian = 'little') {
    this.source = source;
    this.#view = new DataView(source.buffer, source.byteOffset, source.byteLength);
    this.#what = what;
    this.#little = endian === 'little';
  }

  get remaining(): number {
    return this.source.length - this.offset;
  }

  /** Moves past `count` bytes and returns where they start. */
  skip(count: number): number {
    const start = this.offset;
    if (!(count >= 0 && start >= 0 && count <= this.remaining)) throw new KilnError(`the ${this.#what} ends early`);
    this.offset += count;
    return start;
  }

  seek(offset: number): this {
    this.offset = 0;
    this.skip(offset);
    return this;
  }

  u8(): number {
    return this.#view.getUint8(this.skip(1));
  }
  u16(): number {
    return this.#view.getUint16(this.skip(2), this.#little);
  }
  i16(): number {
    return this.#view.getInt16(this.skip(2), this.#little);
  }
  u32(): number {
    return this.#view.getUint32(this.skip(4), this.#little);
  }
  i32(): number {
    return this.#view.getInt32(this.skip(4), this.#little);
  }
  /** For sizes and offsets: exact up to 2^53. */
  u64(): number {
    return Number(this.bigU64());
  }
  bigU64(): bigint {
    return this.#view.getBigUint64(this.skip(8), this.#little);
  }
  f32(): number {
    return this.#view.getFloat32(this.skip(4), this.#little);
  }
  f64(): number {
    return this.#view.getFloat64(this.skip(8), this.#little);
  }
  /** A view of the next bytes, not a copy. */
  bytes(count: number): Uint8Array {
    return this.source.subarray(this.skip(count), this.offset);
  }
  text(byteCount: number): string {
    return new TextDecoder().decode(this.bytes(byteCount));
  }
}

/** Writes a binary layout top to bottom into a buffer that grows. */
export class ByteWriter {
  length = 0;
  #bytes: Uint8Array;
  #view: DataView;
  readonly #little: boolean;

  constructor(endian: Endian = 'little', capacity = 256) {
    this.#bytes = new Uint8Array(capacity);
    this.#view = new DataView(this.#bytes.buffer);
    this.#little = endian === 'little';
  }

  /** Appends `count` zero bytes and returns where they start. It may replace the buffer, so call it first. */
  #reserve(count: number): number {
    const start = this.length;
    this.length += count;
    if (this.length > this.#bytes.length) {
      const grown = new Uint8Array(Math.max(this.length, this.#bytes.length * 2));
      grown.set(this.#bytes);
      this.#bytes = grown;
      this.#view = new DataView(grown.buffer);
    }
    return start;
  }

  u8(value: number): this {
    const at = this.#reserve(1);
    this.#view.setUint8(at, value);
    return this;
  }
  /** Also writes negative values, in two's complement. */
  u16(value: number): this {
    const at = this.#reserve(2);
    this.#view.setUint16(at, value, this.#little);
    return this;
  }
  /** Also writes negative values, in two's complement. */
  u32(value: number): this {
    return this.setU32(this.#reserve(4), value);
  }
  u64(value: number | bigint): this {
    const at = this.#reserve(8);
    this.#view.setBigUint64(at, BigInt(value), this.#little);
    return this;
  }
  f32(value: number): this {
    const at = this.#reserve(4);
    this.#view.setFloat32(at, value, this.#little);
    return this;
  }
  /** Copies the bytes as they lie in memory. */
  bytes(view: ArrayBufferView): this {
    const at = this.#reserve(view.byteLength);
    this.#bytes.set(bytesOf(view), at);
    return this;
  }
  /** UTF-8, with no length and no terminator. */
  text(value: string): this {
    return this.bytes(new TextEncoder().encode(value));
  }
  zeros(count: number): this {
    this.#reserve(count);
    return this;
  }
  align(multiple: number): this {
    return this.zeros(alignUp(this.length, multiple) - this.length);
  }
  /** Fills in a field that was written before its value was known. */
  setU32(offset: number, value: number): this {
    this.#view.setUint32(offset, value, this.#little);
    return this;
  }
  finish(): Uint8Array {
    return this.#bytes.subarray(0, this.length);
  }
}
