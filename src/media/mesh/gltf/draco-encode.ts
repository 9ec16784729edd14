import { KilnError } from '../../../base/errors.ts';
import { type Accessor, rangeOf, WIDTHS } from '../accessor.ts';
import { positionRange } from '../bounds.ts';
import { compact, type Geometry, geometryOf, mapValues, vertexCountOf } from '../geometry.ts';
import type { Model } from '../model.ts';
import { quantizeSkin } from '../quantize.ts';
import { triangulate } from '../triangulate.ts';
import { type DracoEncoder, loadDracoEncoder } from './draco-library.ts';
import { DRACO, hasUnknownExtension } from './extensions.ts';
import { type Mesh, Mode, type Primitive, type StoredAccessor } from './schema.ts';
import type { Slots } from './slots.ts';
import type { ViewWriter } from './view-writer.ts';
import { describeAccessor } from './write-accessor.ts';

export interface DracoBits {
  position: number;
  normal: number;
  uv: number;
}

/** A cube that holds every primitive of a mesh, so that they are rounded alike and still meet. */
interface Grid {
  origin: number[];
  size: number;
}

const KINDS: Record<string, Uppercase<string>> = {
  POSITION: 'POSITION',
  NORMAL: 'NORMAL',
  TEXCOORD: 'TEX_COORD',
  COLOR: 'COLOR',
};
const OTHER_BITS = 12;

/** Returns a function that writes a primitive's vertices with Draco, or gives nothing for one that Draco cannot hold. */
export async function createDracoWriter(
  model: Model,
  bits: DracoBits,
  views: ViewWriter,
  accessors: Slots<StoredAccessor>,
): Promise<(primitive: Primitive, mesh: Mesh) => Primitive | undefined> {
  const draco = await loadDracoEncoder();
  const grids = new Map<Mesh, Grid>();
  const gridOf = (mesh: Mesh) => {
    const { min, size } = positionRange(model, mesh);
    return { origin: min, size: size || 1 };
  };
  return (primitive, mesh) => {
    const source = triangulate(geometryOf(model, primitive));
    const { mode, indices, attributes, targets } = source;
    // Draco renumbers vertices, which would part them from their morph targets and from what unknown extensions hold.
    if (mode !== Mode.triangles || targets.length > 0 || hasUnknownExtension(primitive)) return undefined;
    if (!attributes.POSITION || indices.length === 0 || !Object.values(attributes).every(canBeRounded))
      return undefined;
    const geometry = compact({ ...source, attributes: { ...attributes, ...quantizeSkin(attributes) } });
    const grid = grids.get(mesh) ?? gridOf(mesh);
    grids.set(mesh, grid);
    const encoded = encode(draco, geometry, bits, grid);
    if (!encoded) return undefined;
    const describe = (accessor: Accessor, name: string) =>
      accessors.add({ ...describeAccessor(accessor, name === 'POSITION'), count: encoded.vertexCount });
    const componentType = encoded.vertexCount <= 0xffff ? 5123 : 5125;
    return {
      ...primitive,
      mode: undefined,
      attributes: mapValues(geometry.attributes, describe),
      indices: accessors.add({ componentType, count: encoded.triangleCount * 3, type: 'SCALAR' }),
      extensions: {
        ...primitive.extensions,
        [DRACO]: { bufferView: views.add(encoded.bytes), attributes: encoded.ids },
      },
    };
  };
}

/** Draco aborts on NaN, which some exporters write for the normals of flat triangles, and on a range that overflows. */
function canBeRounded({ array }: Accessor): boolean {
  for (let at = 0; at < array.length; at++) if (!(Math.abs(array[at]) < 1e38)) return false;
  return true;
}

function encode(draco: DracoEncoder, geometry: Geometry, bits: DracoBits, grid: Grid) {
  const builder = new draco.MeshBuilder();
  const mesh = new draco.Mesh();
  builder.AddFacesToMesh(mesh, geometry.indices.length / 3, geometry.indices);
  const ids = mapValues(geometry.attributes, ({ array, type }, name) => {
    const typeName = array.constructor.name.replace('Float32', 'Float').replace('Uint', 'UInt').replace('Array', '');
    const kind = draco[KINDS[name.split('_')[0]] ?? 'GENERIC'];
    return builder[`Add${typeName}Attribute`](mesh, kind, vertexCountOf(geometry), WIDTHS[type], array);
  });

  const encoder = new draco.ExpertEncoder(mesh);
  for (const [name, accessor] of Object.entries(geometry.attributes)) {
    // An application's own attributes may be identifiers, and weights rounded one by one would not add up to 1.
    if (!(accessor.array instanceof Float32Array) || /^(_|WEIGHTS)/.test(name)) continue;
    if (name === 'POSITION')
      encoder.SetAttributeExplicitQuantization(ids[name], bits.position, 3, grid.origin, grid.size);
    else encoder.SetAttributeQuantization(ids[name], bitsFor(name, accessor, bits));
  }
  encoder.SetSpeedOptions(5, 5);
  encoder.SetTrackEncodedProperties(true);
  const output = new draco.DracoInt8Array();
  let length: number;
  try {
    length = encoder.EncodeToDracoBuffer(false, output);
  } catch (cause) {
    throw new KilnError('Draco cannot encode its vertices, which may be damaged; set another compression', { cause });
  }
  const bytes = new Uint8Array(length).map((_, i) => output.GetValue(i));
  const vertexCount = encoder.GetNumberOfEncodedPoints();
  const triangleCount = encoder.GetNumberOfEncodedFaces();
  for (const object of [output, encoder, mesh, builder]) draco.destroy(object);
  // Draco declines a mesh whose triangles all lack area.
  return bytes.length > 0 && triangleCount > 0 ? { bytes, ids, vertexCount, triangleCount } : undefined;
}

function bitsFor(name: string, { array }: Accessor, bits: DracoBits): number {
  if (name === 'NORMAL' || name === 'TANGENT') return bits.normal;
  if (!name.startsWith('TEXCOORD')) return OTHER_BITS;
  // Draco spreads its bits over the whole range, so a texture that repeats needs more of them.
  const { min, max } = rangeOf(array, 1);
  return Math.min(24, bits.uv + Math.ceil(Math.log2(Math.max(1, max[0] - min[0]))));
}
