import { countOf } from '../../media/mesh/accessor.ts';
import { type Mesh, Mode, type Primitive } from '../../media/mesh/gltf/schema.ts';
import type { Model } from '../../media/mesh/model.ts';
import { triangleCountOf } from '../../media/mesh/triangulate.ts';
import { checkLimit } from './formats/fields.ts';

const MAX_SUBMESHES = 64;

/** The primitives that become one submesh. They have one material. */
export type Part = Primitive[];

export function hasTriangles({ accessors }: Model, { attributes, indices, mode = Mode.triangles }: Primitive): boolean {
  if (attributes.POSITION === undefined) return false;
  return triangleCountOf(mode, countOf(accessors[indices ?? attributes.POSITION])) > 0;
}

function byMaterial(primitives: Primitive[]): Part[] {
  const materials = new Set(primitives.map(({ material }) => material));
  return [...materials].map((wanted) => primitives.filter(({ material }) => material === wanted));
}

function checked(parts: Part[][]): Part[][] {
  checkLimit(parts.flat().length, MAX_SUBMESHES, 'submeshes', 'join meshes that share a material, or split the file');
  return parts;
}

const drawn = (model: Model, { primitives }: Mesh) => primitives.filter((primitive) => hasTriangles(model, primitive));

/** Each glTF mesh's parts. A primitive is a part, unless that makes too many: then those of one material are joined. */
export function partsByMesh(model: Model): Part[][] {
  const meshes = model.json.meshes?.map((mesh) => drawn(model, mesh)) ?? [];
  if (meshes.flat().length > MAX_SUBMESHES) return checked(meshes.map(byMaterial));
  return meshes.map((primitives) => primitives.map((primitive) => [primitive]));
}

/** An OBJ has no `.fscene`, and its objects have no transforms, so only materials divide it. */
export function partsOfObj(model: Model): Part[] {
  return checked([byMaterial(model.json.meshes?.flatMap((mesh) => drawn(model, mesh)) ?? [])])[0];
}
