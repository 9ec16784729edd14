import { type Accessor, countOf, gather, sequence } from './accessor.ts';
import { Mode, type Primitive } from './gltf/schema.ts';
import { workspace } from './kernel.ts';
import { addAccessor, type Model } from './model.ts';

export type Attributes = Record<string, Accessor>;

/** One primitive's vertices and indices. Mesh operations take one and return another. */
export interface Geometry {
  mode: number;
  indices: Uint32Array;
  attributes: Attributes;
  /** Morph targets: differences from `attributes`. */
  targets: Attributes[];
}

export function mapValues<From, To>(
  record: Record<string, From>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
}

export function vertexCountOf({ attributes }: Pick<Geometry, 'attributes'>): number {
  return countOf(Object.values(attributes)[0]);
}

/** A primitive without indices gets 0, 1, 2 and so on. */
export function geometryOf({ accessors }: Model, primitive: Primitive): Geometry {
  const lookUp = (numbers: Record<string, number>) => mapValues(numbers, (number) => accessors[number]);
  const attributes = lookUp(primitive.attributes);
  const stored = primitive.indices === undefined ? undefined : accessors[primitive.indices].array;
  return {
    mode: primitive.mode ?? Mode.triangles,
    indices: stored ? new Uint32Array(stored) : sequence(vertexCountOf({ attributes })),
    attributes,
    targets: primitive.targets?.map(lookUp) ?? [],
  };
}

/** Adds a geometry's accessors to a model, and returns the fields of a primitive that uses them. */
export function addGeometry(model: Model, geometry: Geometry, store = addAccessor): Primitive {
  const add = (attributes: Attributes) => mapValues(attributes, (accessor) => store(model, accessor));
  // Index 65,535 means "restart" to a GPU, so 16 bits can number one vertex fewer than it seems.
  const array = vertexCountOf(geometry) <= 0xffff ? new Uint16Array(geometry.indices) : geometry.indices;
  return {
    attributes: add(geometry.attributes),
    indices: store(model, { array, type: 'SCALAR' }),
    mode: geometry.mode === Mode.triangles ? undefined : geometry.mode,
    targets: geometry.targets.length > 0 ? geometry.targets.map(add) : undefined,
  };
}

/** A geometry of the vertices that `order` lists, morph targets included. `indices` number them in that order. */
export function withVertices(geometry: Geometry, order: Uint32Array, indices: Uint32Array): Geometry {
  const pick = (attributes: Attributes) => mapValues(attributes, (accessor) => gather(accessor, order));
  return { mode: geometry.mode, indices, attributes: pick(geometry.attributes), targets: geometry.targets.map(pick) };
}

/** Gives every corner a vertex of its own. */
export function unweld(geometry: Geometry): Geometry {
  return withVertices(geometry, geometry.indices, sequence(geometry.indices.length));
}

/** Drops unused vertices and stores the rest in order of first use, which is the best order for fetching them. */
export function compact(geometry: Geometry): Geometry {
  const { order, indices } = renumber(geometry.indices, vertexCountOf(geometry));
  return withVertices(geometry, order, indices);
}

/** Numbers vertices in order of first use. `order` gives each one's old number. */
export function renumber(old: Uint32Array, vertexCount: number): { order: Uint32Array; indices: Uint32Array } {
  const space = workspace();
  const indices = space.put(old);
  const order = space.reserve(old.length * 4);
  const used = space.loops.renumber(indices, old.length, space.zeros(vertexCount * 4), order);
  return { order: space.take(order, Uint32Array, used), indices: space.take(indices, Uint32Array, old.length) };
}
