/** An array that is only unpacked when asked for, so that listing a file's textures is cheap. */
export interface LazyArray {
  read(): ArrayLike<number>;
}

/** Integers beyond a double's precision, which only identifiers reach, are `bigint`. */
export type FbxValue = number | bigint | string | Uint8Array | LazyArray;

/** A node of the tree that binary and text FBX files both encode. */
export interface FbxRecord {
  name: string;
  values: FbxValue[];
  children: FbxRecord[];
}

export const MAX_DEPTH = 64;

export function integerValue(value: bigint): number | bigint {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

export function childOf(record: FbxRecord | undefined, name: string): FbxRecord | undefined {
  return record?.children.find((child) => child.name === name);
}

export function childrenOf(record: FbxRecord | undefined, name: string): FbxRecord[] {
  return record?.children.filter((child) => child.name === name) ?? [];
}

export function textOf(record: FbxRecord | undefined, name: string): string {
  const value = childOf(record, name)?.values[0];
  return typeof value === 'string' ? value : '';
}

/** A child's numbers, whether stored as an array or, as before version 7, one by one. Empty if it is absent. */
export function numbersOf(record: FbxRecord | undefined, name: string): ArrayLike<number> {
  const values = childOf(record, name)?.values ?? [];
  const [first] = values;
  return typeof first === 'object' && 'read' in first ? first.read() : values.map(Number);
}
