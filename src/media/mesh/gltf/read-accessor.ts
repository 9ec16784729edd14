import { KilnError } from '../../../base/errors.ts';
import { type Accessor, ARRAY_TYPES, type ComponentArrayType, type Components, restride, WIDTHS } from '../accessor.ts';
import type { Allowance } from '../limits.ts';
import type { StoredAccessor } from './schema.ts';

export interface View {
  bytes: Uint8Array;
  stride?: number;
}

/** Unpacks an accessor from its interleaved or sparse layout. Tightly packed data is not copied. */
export function readAccessor(stored: StoredAccessor, number: number, views: View[], allow: Allowance): Accessor {
  const { type, count, sparse } = stored;
  const ArrayType = ARRAY_TYPES.get(stored.componentType);
  const width = WIDTHS[type];
  if (!ArrayType || !(width > 0) || !Number.isInteger(count) || count < 0) {
    throw new KilnError(`accessor ${number} has a wrong type, componentType or count`);
  }
  if ((type === 'MAT2' && ArrayType.BYTES_PER_ELEMENT < 2) || (type === 'MAT3' && ArrayType.BYTES_PER_ELEMENT < 4)) {
    throw new KilnError(`accessor ${number} holds matrices with padded columns, which Kiln cannot read`);
  }
  allow(count * width * ArrayType.BYTES_PER_ELEMENT);
  let array =
    stored.bufferView === undefined
      ? new ArrayType(count * width)
      : readElements(views[stored.bufferView], stored.byteOffset, ArrayType, width, count);
  if (array && sparse) array = applySparse(array.slice(), width, ArrayType, sparse, views);
  if (!array) throw new KilnError(`accessor ${number} lies outside its buffer view`);
  const accessor: Accessor = { array, type };
  if (stored.normalized) accessor.normalized = true;
  if (sparse || stored.bufferView === undefined) accessor.sparse = true;
  if (stored.name !== undefined) accessor.name = stored.name;
  if (stored.extras !== undefined) accessor.extras = stored.extras;
  if (stored.extensions) accessor.extensions = stored.extensions;
  return accessor;
}

function readElements(
  view: View | undefined,
  offset: number | undefined = 0,
  ArrayType: ComponentArrayType,
  width: number,
  count: number,
): Components | undefined {
  const size = width * ArrayType.BYTES_PER_ELEMENT;
  const stride = view?.stride || size;
  if (!view || !Number.isInteger(offset) || !Number.isInteger(stride)) return undefined;
  const { bytes } = view;
  if (offset < 0 || stride < size || offset + stride * (count - 1) + size > bytes.length) return undefined;
  const start = bytes.byteOffset + offset;
  if (stride === size && start % ArrayType.BYTES_PER_ELEMENT === 0) {
    return new ArrayType(bytes.buffer, start, count * width);
  }
  const packed = restride(bytes.subarray(offset), size, count, stride, size);
  return new ArrayType(packed.buffer, packed.byteOffset, count * width);
}

function applySparse(
  array: Components,
  width: number,
  ArrayType: ComponentArrayType,
  { count, indices, values }: NonNullable<StoredAccessor['sparse']>,
  views: View[],
): Components | undefined {
  const IndexType = ARRAY_TYPES.get(indices.componentType);
  if (!IndexType || !Number.isInteger(count) || count < 0) return undefined;
  const places = readElements(views[indices.bufferView], indices.byteOffset, IndexType, 1, count);
  const changes = readElements(views[values.bufferView], values.byteOffset, ArrayType, width, count);
  if (!places || !changes) return undefined;
  for (let change = 0; change < count; change++) {
    if (places[change] * width >= array.length) return undefined;
    for (let i = 0; i < width; i++) array[places[change] * width + i] = changes[change * width + i];
  }
  return array;
}
