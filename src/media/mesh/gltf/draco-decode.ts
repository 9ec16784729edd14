import { bytesOf } from '../../../base/bytes.ts';
import { KilnError } from '../../../base/errors.ts';
import { type Accessor, arrayTypeOf, type Components, WIDTHS } from '../accessor.ts';
import type { Model } from '../model.ts';
import { normalizeVectors } from '../vectors.ts';
import { type DracoDecoder, loadDracoDecoder } from './draco-library.ts';
import { DRACO, withoutExtensions } from './extensions.ts';
import type { View } from './read-accessor.ts';
import { Mode, type Primitive } from './schema.ts';

/** Fills in the accessors of Draco primitives, in a model that is still being read. */
export async function decodeDraco({ json, accessors }: Model, views: View[]): Promise<void> {
  const draco = await loadDracoDecoder();
  for (const mesh of json.meshes ?? []) {
    mesh.primitives = mesh.primitives.map((primitive) =>
      primitive.extensions?.[DRACO] ? decodePrimitive(draco, primitive, accessors, views) : primitive,
    );
  }
}

function decodePrimitive(draco: DracoDecoder, primitive: Primitive, accessors: Accessor[], views: View[]): Primitive {
  const packed = primitive.extensions?.[DRACO] as { bufferView: number; attributes: Record<string, number> };
  const { bytes } = views[packed.bufferView];
  const decoder = new draco.Decoder();
  const mesh = new draco.Mesh();
  const damaged = () => new KilnError('the Draco-compressed data is damaged');
  const fill = (array: Components, copy: (pointer: number) => boolean) => {
    const pointer = draco._malloc(array.byteLength);
    const copied = copy(pointer);
    if (copied) bytesOf(array).set(draco.HEAPU8.subarray(pointer, pointer + array.byteLength));
    draco._free(pointer);
    if (!copied) throw damaged();
  };
  try {
    if (!decoder.DecodeArrayToMesh(bytes, bytes.length, mesh).ok()) throw damaged();
    for (const [name, id] of Object.entries(packed.attributes)) {
      const declared = accessors[primitive.attributes[name]];
      const width = WIDTHS[declared.type];
      const array = new (arrayTypeOf(declared.array))(mesh.num_points() * width);
      const type = draco[`DT_${array.constructor.name.replace('Array', '').toUpperCase()}`];
      const attribute = decoder.GetAttributeByUniqueId(mesh, id);
      if (attribute.ptr === 0) throw damaged();
      fill(array, (to) => decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, type, array.byteLength, to));
      if (array instanceof Float32Array) undoRounding(name, array, width);
      accessors[primitive.attributes[name]] = { ...declared, array, sparse: false };
    }
    const triangles = new Uint32Array(mesh.num_faces() * 3);
    fill(triangles, (to) => decoder.GetTrianglesUInt32Array(mesh, triangles.byteLength, to));
    const array = mesh.num_points() <= 0xffff ? new Uint16Array(triangles) : triangles;
    const indices = primitive.indices ?? accessors.length;
    accessors[indices] = { ...accessors[indices], array, type: 'SCALAR', sparse: false };
    return { ...withoutExtensions(primitive, [DRACO]), indices, mode: Mode.triangles };
  } catch (error) {
    throw error instanceof WebAssembly.RuntimeError ? damaged() : error;
  } finally {
    draco.destroy(mesh);
    draco.destroy(decoder);
  }
}

/** Draco rounds each component by itself, which leaves lengths and sums further from 1 than plain glTF allows. */
function undoRounding(name: string, values: Float32Array, width: number): void {
  if (name === 'NORMAL' || name === 'TANGENT') normalizeVectors(values, width);
  if (name === 'TANGENT') for (let w = 3; w < values.length; w += 4) values[w] = values[w] < 0 ? -1 : 1;
  if (name !== 'WEIGHTS_0') return;
  for (let at = 0; at < values.length; at += 4) {
    const sum = values[at] + values[at + 1] + values[at + 2] + values[at + 3];
    // A sum far from 1 is completed by a second set of weights.
    if (Math.abs(sum - 1) < 0.01) for (let i = at; i < at + 4; i++) values[i] /= sum;
  }
}
