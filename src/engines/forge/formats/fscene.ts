import { ByteWriter } from '../../../base/bytes.ts';
import type { Node } from '../../../media/mesh/gltf/schema.ts';
import { REST_POSE } from '../../../media/mesh/matrix.ts';
import { localTransform } from '../../../media/mesh/transforms.ts';
import { writeName } from './fields.ts';

const VERSION = 1;

export interface Scene {
  /** Every node lies below exactly one of these. */
  roots: number[];
  meshes: { first_submesh: number; submesh_count: number }[];
  nodes: (Node & { name: string; parent: number })[];
}

export function writeFscene({ roots, meshes, nodes }: Scene): Uint8Array {
  const out = new ByteWriter().text('FSCN').u32(VERSION).u32(nodes.length).u32(meshes.length);
  out.u32(roots.length).u32(0).bytes(Uint32Array.from(roots));
  for (const { first_submesh, submesh_count } of meshes) out.u32(first_submesh).u32(submesh_count);
  let firstChild = 0;
  for (const node of nodes) {
    const { name, parent, mesh = -1, skin = -1, children = [], matrix } = node;
    const { translation = REST_POSE.translation, rotation = REST_POSE.rotation, scale = REST_POSE.scale } = node;
    writeName(out, name).u32(parent).u32(mesh).u32(skin).u32(firstChild).u32(children.length);
    out.u32(matrix ? 0 : 1).bytes(Float32Array.of(...translation, ...rotation, ...scale, ...localTransform(node)));
    firstChild += children.length;
  }
  return out.bytes(Uint32Array.from(nodes.flatMap(({ children = [] }) => children))).finish();
}
