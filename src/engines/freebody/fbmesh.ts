import { ByteWriter } from '../../base/bytes.ts';

/** A constant, or the pack key of an image. */
export type MaterialValue = number | number[] | { texture: string };

/** A list of triangles with one material. */
export interface Surface {
  name: string;
  material: string;
  positions: Float32Array;
  normals?: Float32Array;
  /** As in glTF. */
  uvs?: Float32Array;
  indices: Uint32Array;
}

/** `FBMH`, the length of the JSON, the JSON, then the arrays that its spans point at. */
export function encodeFbmesh(surfaces: Surface[], materials: Map<string, Record<string, MaterialValue>>): Uint8Array {
  const blob = new ByteWriter();
  const span = (array?: Float32Array | Uint32Array) => {
    if (!array) return null;
    const offset = blob.length;
    blob.bytes(array);
    return { offset, length: array.byteLength };
  };
  const meshes = surfaces.map(({ name, material, positions, normals, uvs, indices }) => {
    // The engine uploads textures turned by half a circle.
    const turned = uvs?.map((value) => 1 - value);
    return [
      name,
      { material, positions: span(positions), normals: span(normals), uvs: span(turned), indices: span(indices) },
    ];
  });
  const json = JSON.stringify({ meshes: Object.fromEntries(meshes), materials: Object.fromEntries(materials) });
  return Buffer.concat([new ByteWriter().text('FBMH').u32(Buffer.byteLength(json)).text(json).finish(), blob.finish()]);
}
