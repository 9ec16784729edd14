import type { ElementType, Property } from './gltf/schema.ts';
import { type Workspace, workspace } from './kernel.ts';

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

export function componentTypeOf(Type: ComponentArrayType): number {
  return COMPONENT_TYPES.get(Type) as number;
}

export function countOf({ array, type }: Accessor): number {
  return array.length / WIDTHS[type];
}

/** The values that a shader would see. Floats are returned as they are, not copied. It empties the workspace. */
export function floatsOf(accessor: Accessor): Float32Array {
  const { array } = accessor;
  if (array instanceof Float32Array) return array;
  const space = workspace();
  return space.take(putValues(space, accessor), Float32Array, array.length);
}

/** Puts the values that a shader would see, as floats. */
export function putValues(space: Workspace, { array, normalized }: Accessor): number {
  const address = space.putFloats(array);
  if (normalized && !(array instanceof Float32Array)) {
    const signed = array instanceof Int8Array || array instanceof Int16Array;
    space.loops.fromFractions(address, array.length, 2 ** (array.BYTES_PER_ELEMENT * 8 - (signed ? 1 : 0)) - 1);
  }
  return address;
}

/** The least and greatest value of each component. */
export function rangeOf(array: Components, width: number): { min: number[]; max: number[] } {
  const space = workspace();
  const address = space.reserve(width * 8);
  space.loops.findRange(space.putFloats(array), array.length, width, address);
  const range = space.floats;
  const result = { min: [] as number[], max: [] as number[] };
  for (let component = 0; component < width; component++) {
    result.min.push(range[address / 4 + component]);
    result.max.push(range[address / 4 + width + component]);
  }
  return result;
}

/** The elements that `order` lists, in that order. */
export function gather(accessor: Accessor, order: Uint32Array): Accessor {
  return { ...accessor, array: pickRows(accessor.array, WIDTHS[accessor.type], order) };
}

/** The rows of `width` components that `order` lists. */
export function pickRows<T extends Components>(array: T, width: number, order: Uint32Array): T {
  const Type = arrayTypeOf(array);
  const length = order.length * width;
  // Copying a large array in to pick a little of it would make a mesh of many parts quadratic.
  if (length * 64 < array.length) {
    return new Type(length).map((_, i) => array[order[Math.floor(i / width)] * width + (i % width)]) as T;
  }
  const size = width * array.BYTES_PER_ELEMENT;
  const space = workspace();
  const address = space.reserve(order.length * size);
  space.loops.copyRows(space.put(array), size, address, size, size, order.length, space.put(order));
  return space.take(address, Type, length) as T;
}

/** Elements of `size` bytes, moved from one spacing to another. Gaps are zero. */
export function restride(
  bytes: Uint8Array,
  size: number,
  count: number,
  fromStride: number,
  toStride: number,
): Uint8Array {
  const space = workspace();
  const address = space.zeros(count * toStride);
  const from = space.put(bytes.subarray(0, count * fromStride));
  space.loops.copyRows(from, fromStride, address, toStride, size, count, 0);
  return space.take(address, Uint8Array, count * toStride);
}

/** 0, 1, 2 and so on. */
export function sequence(length: number): Uint32Array {
  const numbers = new Uint32Array(length);
  for (let i = 0; i < length; i++) numbers[i] = i;
  return numbers;
}
