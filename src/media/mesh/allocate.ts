export interface ArrayType<Values> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): Values;
  readonly BYTES_PER_ELEMENT: number;
}

const SLAB_BYTES = 2 ** 16;

let slab = new ArrayBuffer(0);
let used = 0;

/**
 * A typed array of zeros, which shares its buffer with others if it is small.
 * A character has thousands of tracks of a few keys, and a buffer costs more to make than such a track does to cook.
 */
export function allocate<Values>(Type: ArrayType<Values>, length: number): Values {
  const byteLength = length * Type.BYTES_PER_ELEMENT;
  if (byteLength > SLAB_BYTES / 8) return new Type(new ArrayBuffer(byteLength), 0, length);
  if (used + byteLength > slab.byteLength) {
    slab = new ArrayBuffer(SLAB_BYTES);
    used = 0;
  }
  const array = new Type(slab, used, length);
  used += (byteLength + 3) & ~3;
  return array;
}
