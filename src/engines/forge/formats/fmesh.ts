import { ByteWriter } from '../../../base/bytes.ts';
import { floatsOf, WIDTHS } from '../../../media/mesh/accessor.ts';
import { type Attributes, type Geometry, vertexCountOf } from '../../../media/mesh/geometry.ts';
import { writeName } from './fields.ts';

export interface Submesh {
  /** All submeshes of a mesh have the same attributes. */
  geometry: Geometry;
  /** -1 for none. */
  material: number;
  /** One for each level of detail, over `geometry`'s vertices. */
  levels: { indices: Uint32Array; error: number }[];
}

export interface Mesh {
  submeshes: Submesh[];
  /** The default weight of each morph target. */
  morphWeights: number[];
}

const FLAGS = { tangents: 1, skinned: 2, morphs: 4 };
/** In order, with the 32-bit words that each takes. Joints are four 16-bit numbers. */
const VERTEX_FIELDS = { POSITION: 3, NORMAL: 3, TEXCOORD_0: 2, TANGENT: 4, JOINTS_0: 2, WEIGHTS_0: 4 };
/** In the order of their flag bits. */
const MORPHED = ['POSITION', 'NORMAL', 'TANGENT'];

export function layoutOf({ submeshes, morphWeights }: Mesh) {
  const { attributes } = submeshes[0].geometry;
  const fields = Object.entries(VERTEX_FIELDS).filter(([name]) => name in attributes);
  const tangents = 'TANGENT' in attributes;
  const skinned = 'JOINTS_0' in attributes;
  const morphs = morphWeights.length > 0;
  return {
    fields,
    tangents,
    skinned,
    morphs,
    version: skinned || morphs ? 3 : 2,
    stride: fields.reduce((sum, [, words]) => sum + 4 * words, 0),
    vertexCount: submeshes.reduce((sum, { geometry }) => sum + vertexCountOf(geometry), 0),
  };
}

function wordsOf(attributes: Attributes, name: string): Uint32Array {
  const values = name === 'JOINTS_0' ? new Uint16Array(attributes[name].array) : floatsOf(attributes[name]);
  return new Uint32Array(values.buffer, values.byteOffset, values.byteLength / 4);
}

function interleave(geometry: Geometry, fields: [string, number][], strideWords: number): Uint32Array {
  const vertices = new Uint32Array(vertexCountOf(geometry) * strideWords);
  let offset = 0;
  for (const [name, width] of fields) {
    const words = wordsOf(geometry.attributes, name);
    for (let from = 0, to = offset; to < vertices.length; to += strideWords) {
      for (let word = 0; word < width; word++) vertices[to + word] = words[from++];
    }
    offset += width;
  }
  return vertices;
}

function deltasOf(geometry: Geometry, target: number, name: string): Float32Array {
  const accessor = geometry.targets[target]?.[name];
  if (!accessor) return new Float32Array(vertexCountOf(geometry) * 3);
  const width = WIDTHS[accessor.type];
  return width === 3 ? floatsOf(accessor) : floatsOf(accessor).filter((_, at) => at % width < 3);
}

function writeMorphs(out: ByteWriter, { submeshes, morphWeights }: Mesh): void {
  const targets = submeshes.flatMap(({ geometry }) => geometry.targets);
  const names = MORPHED.filter((name) => name === 'POSITION' || targets.some((target) => name in target));
  out.u32(morphWeights.length).u32(names.reduce((bits, name) => bits | (1 << MORPHED.indexOf(name)), 0));
  for (const [target, weight] of morphWeights.entries()) writeName(out, `target_${target}`).f32(weight);
  for (const target of morphWeights.keys()) {
    for (const name of names) for (const { geometry } of submeshes) out.bytes(deltasOf(geometry, target, name));
  }
}

export function writeFmesh(mesh: Mesh): Uint8Array {
  const { submeshes } = mesh;
  const { fields, tangents, skinned, morphs, version, stride, vertexCount } = layoutOf(mesh);
  const levels = [...submeshes[0].levels.keys()];
  const flags = (tangents ? FLAGS.tangents : 0) | (skinned ? FLAGS.skinned : 0) | (morphs ? FLAGS.morphs : 0);
  const out = new ByteWriter().text('FMSH').u32(version).u32(vertexCount).u32(stride);
  out.u32(levels.length).u32(flags).u32(submeshes.length).u32(0);

  let indexOffset = 0;
  for (const level of levels) {
    out.f32(Math.max(...submeshes.map((submesh) => submesh.levels[level].error)));
    for (const submesh of submeshes) {
      const { indices } = submesh.levels[level];
      out.u32(indices.length).u32(indexOffset).u32(submesh.material);
      indexOffset += indices.byteLength;
    }
  }
  for (const { geometry } of submeshes) out.bytes(interleave(geometry, fields, stride / 4));
  for (const level of levels) {
    let firstVertex = 0;
    for (const submesh of submeshes) {
      out.bytes(submesh.levels[level].indices.map((index) => index + firstVertex));
      firstVertex += vertexCountOf(submesh.geometry);
    }
  }
  if (morphs) writeMorphs(out, mesh);
  return out.finish();
}
