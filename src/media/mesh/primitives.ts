import { countOf } from './accessor.ts';
import { addGeometry, type Geometry, geometryOf } from './geometry.ts';
import { hasUnknownExtension } from './gltf/extensions.ts';
import { type Mesh, Mode, type Primitive } from './gltf/schema.ts';
import { addAccessor, forkModel, type Model } from './model.ts';
import { triangleCountOf } from './triangulate.ts';

/**
 * A model with each primitive's geometry changed. One with an unknown extension is left alone,
 * since the extension may hold data for each vertex or triangle.
 */
export function changeGeometry(
  source: Model,
  change: (geometry: Geometry, primitive: Primitive, mesh: Mesh) => Geometry,
  store = addAccessor,
): Model {
  const model = forkModel(source);
  model.json.meshes &&= model.json.meshes.map((mesh) => ({
    ...mesh,
    primitives: mesh.primitives.map((primitive) => {
      if (hasUnknownExtension(mesh) || hasUnknownExtension(primitive)) return primitive;
      const before = geometryOf(source, primitive);
      const after = change(before, primitive, mesh);
      const unusable = after === before || after.indices.length === 0;
      return unusable ? primitive : { ...primitive, ...addGeometry(model, after, store) };
    }),
  }));
  return model;
}

/** Each mesh counts once, however many nodes show it. */
export function countGeometry({ json, accessors }: Model): { vertices: number; triangles: number } {
  const counts = { vertices: 0, triangles: 0 };
  for (const { attributes, indices, mode = Mode.triangles } of json.meshes?.flatMap((mesh) => mesh.primitives) ?? []) {
    const vertices = countOf(accessors[Object.values(attributes)[0]]);
    counts.vertices += vertices;
    counts.triangles += triangleCountOf(mode, indices === undefined ? vertices : accessors[indices].array.length);
  }
  return counts;
}
