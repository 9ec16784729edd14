import { alignUp } from '../../base/bytes.ts';
import { type Components, pickRows } from './accessor.ts';
import { compact, type Geometry, vertexCountOf } from './geometry.ts';
import { workspace } from './kernel.ts';

/** Merges vertices that are equal, bit for bit, in every attribute and morph target. Unused ones are dropped. */
export function weld(geometry: Geometry): Geometry {
  return compact({ ...geometry, indices: weldedIndices(geometry) });
}

/** The geometry's indices, each moved to the first vertex that equals its own. */
export function weldedIndices(geometry: Geometry): Uint32Array {
  const columns = [geometry.attributes, ...geometry.targets].flatMap((set) =>
    Object.values(set).map(({ array }) => array),
  );
  return lookUp(firstEqualRows(columns, vertexCountOf(geometry)), geometry.indices);
}

/** `table[index]` for each index. */
export function lookUp(table: Uint32Array, indices: Uint32Array): Uint32Array {
  return pickRows(table, 1, indices);
}

/** For each of a table's `count` rows, the number of the first row that equals it in all columns. */
export function firstEqualRows(columns: Components[], count: number): Uint32Array {
  if (count === 0) return new Uint32Array();
  const space = workspace();
  const stride = alignUp(columns.reduce((sum, column) => sum + column.byteLength, 0) / count, 4);
  const rows = space.zeros(count * stride);
  const slots = 2 ** Math.ceil(Math.log2(count * 1.5 + 1));
  // The hash table is not needed yet, so each column passes through its memory on the way into the rows.
  const table = space.reserve(Math.max(slots * 4, ...columns.map(({ byteLength }) => byteLength)));
  let offset = 0;
  for (const column of columns) {
    const size = column.byteLength / count;
    space.loops.copyRows(space.put(column, table), size, rows + offset, stride, size, count, 0);
    offset += size;
  }
  const first = space.reserve(count * 4);
  space.loops.findEqualRows(rows, stride / 4, count, space.zeros(slots * 4, table), slots - 1, first);
  return space.take(first, Uint32Array, count);
}
