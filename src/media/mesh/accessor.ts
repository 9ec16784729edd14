import type { ElementType, Property } from './gltf/schema.ts';

export type Components = Int8Array | Uint8Array | Int16Array | Uint16Array | Uint32Array | Float32Array;

export interface ComponentArrayType {
  new (length: number): Components;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): Components;
  readonly BYTES_PER_ELEMENT: number;
}

/** How meshopt compression may pack floats. With `EXPONENTIAL`, each is already a multiple of 2^exponent. */
export type Filter = { name: 'EXPONENTIAL'; exponent: number } | { name: 'OCTAHEDRAL' | 'QUATERNION'; bits: number };

/** Elements packed tightly, whatever their layout in the file. The array may be a view of the source: never change it. */
export interface Accessor extends Property {
  array: Components;
  type: ElementType;
  normalized?: boolean;
  /** Mostly zeros, and best stored as the exceptions. */
  sparse?: boolean;
  filter?: Filter;
}

/** By glTF's `componentType`. */
export const ARRAY_TYPES = new Map<number, ComponentArrayType>([
  [5120, Int8Array],
  [5121, Uint8Array],
  [5122, Int16Array],
  [5123, Uint16Array],
  [5125, Uint32Array],
  [5126, Float32Array],
]);

const COMPONENT_TYPES = new Map([...ARRAY_TYPES].map(([code, type]) => [type, code]));

export const WIDTHS: Record<ElementType, number> = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 };

export function arrayTypeOf(array: Components): ComponentArrayType {
  return array.constructor as ComponentArrayType;
}

export function componentTypeOf(array: Components): number {
  return COMPONENT_TYPES.get(arrayTypeOf(array)) as number;
}

export function countOf({ array, type }: Accessor): number {
  return array.length / WIDTHS[type];
}

/** The values that a shader would see. Floats are returned as they are, not copied. */
export function floatsOf({ array, normalized }: Accessor): Float32Array {
  if (array instanceof Float32Array) return array;
  const floats = new Float32Array(array);
  if (!normalized) return floats;
  const signed = array instanceof Int8Array || array instanceof Int16Array;
  const largest = 2 ** (array.BYTES_PER_ELEMENT * 8 - (signed ? 1 : 0)) - 1;
  for (let i = 0; i < floats.length; i++) floats[i] = Math.max(floats[i] / largest, -1);
  return floats;
}

/** The least and greatest value of each component. */
export function rangeOf(array: Components, width: number): { min: number[]; max: number[] } {
  const min: number[] = [];
  const max: number[] = [];
  for (let component = 0; component < width; component++) {
    let least = array[component] ?? 0;
    let greatest = least;
    for (let i = component; i < array.length; i += width) {
      const value = array[i];
      if (value < least) least = value;
      if (value > greatest) greatest = value;
    }
    min.push(least);
    max.push(greatest);
  }
  return { min, max };
}

/** The elements that `order` lists, in that order. */
export function gather(accessor: Accessor, order: Uint32Array): Accessor {
  const array = new (arrayTypeOf(accessor.array))(order.length * WIDTHS[accessor.type]);
  const from = rowsOf(accessor);
  copyRows(from.words, rowsOf({ array, type: accessor.type }).words, from.width, order);
  return { ...accessor, array };
}

function copyRows(from: Components, to: Components, width: number, order: Uint32Array): void {
  for (let row = 0, write = 0; row < order.length; row++) {
    for (let read = order[row] * width, end = read + width; read < end; read++) to[write++] = from[read];
  }
}

/** Elements as raw integers, `width` to each. */
export interface Rows {
  words: Components;
  width: number;
}

/** A view for copying and comparing. Nearly all data fits 32-bit words, which keeps the hot loops to one array type. */
export function rowsOf({ array, type }: Accessor): Rows {
  const size = WIDTHS[type] * array.BYTES_PER_ELEMENT;
  if (size % 4 !== 0 || array.byteOffset % 4 !== 0) return { words: array, width: WIDTHS[type] };
  return { words: new Uint32Array(array.buffer, array.byteOffset, array.byteLength / 4), width: size / 4 };
}

/** 0, 1, 2 and so on. */
export function sequence(length: number): Uint32Array {
  const numbers = new Uint32Array(length);
  for (let i = 0; i < length; i++) numbers[i] = i;
  return numbers;
}
