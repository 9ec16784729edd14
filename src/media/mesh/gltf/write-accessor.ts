import { alignUp, bytesOf } from '../../../base/bytes.ts';
import {
  type Accessor,
  arrayTypeOf,
  type ComponentArrayType,
  componentTypeOf,
  countOf,
  floatsOf,
  gather,
  rangeOf,
  restride,
  WIDTHS,
} from '../accessor.ts';
import type { Piece } from './meshopt-encode.ts';
import type { StoredAccessor } from './schema.ts';
import { INDEX_BUFFER, VERTEX_BUFFER, type ViewWriter } from './view-writer.ts';

/** What an accessor is used for. `kind` sorts like data together: an attribute's name, a track's path, `time`. */
export interface Usage {
  kind: string;
  buffer?: 'vertex' | 'triangles' | 'indices';
  bounded?: boolean;
}

/** The JSON that describes an accessor, apart from where its bytes are. */
export function describeAccessor(accessor: Accessor, bounded = false): StoredAccessor {
  const { array, type, normalized, name, extras, extensions } = accessor;
  const stored: StoredAccessor = { componentType: componentTypeOf(arrayTypeOf(array)), count: countOf(accessor), type };
  if (normalized) stored.normalized = true;
  if (bounded) ({ min: stored.min, max: stored.max } = rangeOf(array, WIDTHS[type]));
  if (name !== undefined || extras !== undefined || extensions) Object.assign(stored, { name, extras, extensions });
  return stored;
}

function writeIndices(source: Accessor, usage: Usage, views: ViewWriter): StoredAccessor {
  // Meshopt has no 8-bit indices.
  const array = views.compressed && source.array instanceof Uint8Array ? new Uint16Array(source.array) : source.array;
  const mode = usage.buffer === 'triangles' && array.length % 3 === 0 ? 'TRIANGLES' : 'INDICES';
  const stored = describeAccessor({ ...source, array });
  views.append(usage.kind, { stride: array.BYTES_PER_ELEMENT, mode, target: INDEX_BUFFER }, { array }, stored);
  return stored;
}

export function writeAccessor(source: Accessor, usage: Usage, views: ViewWriter): StoredAccessor {
  if (usage.buffer === 'triangles' || usage.buffer === 'indices') return writeIndices(source, usage, views);
  const { compressed } = views;
  const { filter } = source;
  const unitBits = filter && filter.name !== 'EXPONENTIAL' ? filter.bits : 0;
  const Fractions = unitBits > 8 ? Int16Array : Int8Array;
  const accessor = unitBits && !compressed ? asSignedFractions(source, Fractions) : source;
  const stored = describeAccessor(accessor, usage.bounded);
  if (accessor.sparse && !compressed && writeSparse(accessor, stored, views)) return stored;
  if (unitBits) {
    stored.componentType = componentTypeOf(Fractions);
    stored.normalized = true;
  }

  const size = WIDTHS[accessor.type] * (unitBits ? Fractions : accessor.array).BYTES_PER_ELEMENT;
  const isVertex = usage.buffer === 'vertex';
  const stride = isVertex ? alignUp(size, 4) : size;
  const piece: Piece = { array: accessor.array, filter: compressed ? filter : undefined };
  if (piece.filter) piece.array = floatsOf(accessor);
  else if (stride !== size) piece.array = restride(bytesOf(accessor.array), size, stored.count, size, stride);
  views.append(usage.kind, { stride, mode: 'ATTRIBUTES', target: isVertex ? VERTEX_BUFFER : undefined }, piece, stored);
  return stored;
}

/** Unit vectors and quaternions as normalised integers. */
function asSignedFractions(accessor: Accessor, Fractions: ComponentArrayType): Accessor {
  const floats = floatsOf(accessor);
  const array = new Fractions(floats.length);
  const one = Fractions === Int16Array ? 0x7fff : 0x7f;
  for (let i = 0; i < floats.length; i++) array[i] = Math.round(Math.max(-1, Math.min(1, floats[i])) * one);
  return { ...accessor, array, normalized: true };
}

/** Stores only the elements that are not zero, unless that would save nothing. */
function writeSparse(accessor: Accessor, stored: StoredAccessor, views: ViewWriter): boolean {
  const { array } = accessor;
  const width = WIDTHS[accessor.type];
  const places: number[] = [];
  for (let i = 0; i < array.length; i++) {
    const element = Math.floor(i / width);
    if (array[i] !== 0 && places.at(-1) !== element) places.push(element);
  }
  if (places.length > stored.count / 2) return false;
  // Some loaders cannot read an accessor that has no data at all.
  const indices = Uint32Array.from(places.length > 0 ? places : [0]);
  stored.sparse = {
    count: indices.length,
    indices: { bufferView: views.add(bytesOf(indices)), componentType: componentTypeOf(Uint32Array) },
    values: { bufferView: views.add(bytesOf(gather(accessor, indices).array)) },
  };
  return true;
}
