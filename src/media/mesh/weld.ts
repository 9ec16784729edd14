import { type Rows, rowsOf } from './accessor.ts';
import { compact, type Geometry, vertexCountOf } from './geometry.ts';

/** Merges vertices that are equal, bit for bit, in every attribute and morph target. Unused ones are dropped. */
export function weld(geometry: Geometry): Geometry {
  return compact({ ...geometry, indices: weldedIndices(geometry) });
}

/** The geometry's indices, each moved to the first vertex that equals its own. */
export function weldedIndices(geometry: Geometry): Uint32Array {
  const columns = [geometry.attributes, ...geometry.targets].flatMap((set) => Object.values(set).map(rowsOf));
  return lookUp(firstEqualRows(columns, vertexCountOf(geometry)), geometry.indices);
}

/** `table[index]` for each index. */
export function lookUp(table: Uint32Array, indices: Uint32Array): Uint32Array {
  const values = new Uint32Array(indices.length);
  for (let i = 0; i < indices.length; i++) values[i] = table[indices[i]];
  return values;
}

/** For each row of a table, the number of the first row that equals it in all columns. */
export function firstEqualRows(columns: Rows[], count: number): Uint32Array {
  const hashes = new Int32Array(count);
  for (const column of columns) mixInto(hashes, column);
  const mask = 2 ** Math.ceil(Math.log2(count * 1.5 + 1)) - 1;
  const rowPlusOne = new Uint32Array(mask + 1);
  const first = new Uint32Array(count);
  for (let row = 0; row < count; row++) {
    const hash = hashes[row];
    let slot = hash & mask;
    for (let probe = 1; rowPlusOne[slot] !== 0; probe++) {
      const other = rowPlusOne[slot] - 1;
      if (hashes[other] === hash && areEqual(columns, row, other)) break;
      slot = (slot + probe) & mask;
    }
    if (rowPlusOne[slot] === 0) rowPlusOne[slot] = row + 1;
    first[row] = rowPlusOne[slot] - 1;
  }
  return first;
}

function mixInto(hashes: Int32Array, { words, width }: Rows): void {
  for (let row = 0, read = 0; row < hashes.length; row++) {
    let hash = hashes[row];
    for (const end = read + width; read < end; read++) {
      hash = Math.imul(hash ^ words[read], 0x5bd1e995);
      hash ^= hash >>> 15;
    }
    hashes[row] = hash;
  }
}

function areEqual(columns: Rows[], a: number, b: number): boolean {
  for (let column = 0; column < columns.length; column++) {
    const { words, width } = columns[column];
    for (let i = 0; i < width; i++) if (words[a * width + i] !== words[b * width + i]) return false;
  }
  return true;
}
