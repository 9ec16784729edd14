import { KilnError } from '../../base/errors.ts';
import { countOf } from '../../media/mesh/accessor.ts';
import { compact, type Geometry, geometryOf } from '../../media/mesh/geometry.ts';
import type { Primitive } from '../../media/mesh/gltf/schema.ts';
import type { Model } from '../../media/mesh/model.ts';
import { drawingOrder } from '../../media/mesh/optimize.ts';
import { simplify } from '../../media/mesh/simplify.ts';
import { weldedIndices } from '../../media/mesh/weld.ts';
import type { Asset, Context } from '../../plugin/plugin.ts';
import { emitMaterials } from './cook-materials.ts';
import { checkLimit } from './formats/fields.ts';
import { layoutOf, type Submesh, writeFmesh } from './formats/fmesh.ts';
import { leftOutOf } from './left-out.ts';
import { loadMesh } from './load-mesh.ts';
import { baseOf, emitFile, emitModelSidecar } from './outputs.ts';
import { type Part, partsByMesh, partsOfObj } from './parts.ts';
import type { MeshSettings } from './settings.ts';
import { concatenate, conform, type VertexFormat } from './vertices.ts';

const MAX_MORPH_TARGETS = 8;

function vertexFormatOf({ accessors }: Model, primitives: Primitive[], settings: MeshSettings): VertexFormat {
  for (const [name, accessor] of primitives.flatMap(({ attributes }) => Object.entries(attributes))) {
    if (/^(TANGENT$|JOINTS_|WEIGHTS_)/.test(name) && accessors[accessor].type !== 'VEC4') {
      throw new KilnError(`${name} is not VEC4`);
    }
  }
  const skinned = primitives.filter(({ attributes }) => 'JOINTS_0' in attributes && 'WEIGHTS_0' in attributes).length;
  if (skinned > 0 && skinned < primitives.length) {
    throw new KilnError('a .fmesh cannot mix skinned and unskinned meshes; skin them all, or split the file');
  }
  const authored = primitives.every(({ attributes }) => 'TANGENT' in attributes);
  return { tangents: settings.generate_tangents || authored, skinned: skinned > 0 };
}

function morphWeightsOf({ json }: Model): number[] {
  const morphed = json.meshes?.filter(({ primitives }) => primitives.some(({ targets }) => targets?.length)) ?? [];
  checkLimit(morphed.length, 1, 'meshes with morph targets', 'join them, or split the file');
  if (morphed.length === 0) return [];
  const [mesh] = morphed;
  const count = mesh.primitives.reduce((most, { targets = [] }) => Math.max(most, targets.length), 0);
  checkLimit(count, MAX_MORPH_TARGETS, 'morph targets', 'remove some');
  const node = json.nodes?.find((candidate) => json.meshes?.[candidate.mesh ?? -1] === mesh);
  return Array.from({ length: count }, (_, target) => (node?.weights ?? mesh.weights)?.[target] ?? 0);
}

function cookSubmesh(model: Model, part: Part, format: VertexFormat, settings: MeshSettings, alone: boolean): Submesh {
  const { material = -1 } = part[0];
  // Transparent triangles are blended in the order they are stored, and an artist may have sorted them.
  const reorders = settings.optimize && model.json.materials?.[material]?.alphaMode !== 'BLEND';
  const inOrder = (geometry: Geometry) => (reorders ? drawingOrder(geometry) : geometry.indices);

  let geometry = concatenate(part.map((primitive) => conform(geometryOf(model, primitive), format)));
  if (settings.deduplicate) geometry = { ...geometry, indices: weldedIndices(geometry) };
  if (settings.deduplicate || reorders) geometry = compact({ ...geometry, indices: inOrder(geometry) });

  const levels = settings.lod_levels.map((ratio) => {
    if (ratio === 1) return { indices: geometry.indices, error: 0 };
    const welded = settings.deduplicate ? geometry : { ...geometry, indices: weldedIndices(geometry) };
    const { indices, error } = simplify(welded, { ratio, maxError: settings.lod_max_error, lockBorder: !alone });
    return { indices: inOrder({ ...geometry, indices }), error };
  });
  return { geometry, material, levels };
}

export async function cookMesh(asset: Asset<MeshSettings>, context: Context): Promise<void> {
  const { settings } = asset;
  const model = await loadMesh(asset, context);
  const meshes = asset.extension === '.obj' ? [partsOfObj(model)] : partsByMesh(model);
  const primitives = meshes.flat(2);
  if (primitives.length === 0) {
    if (model.json.meshes?.length) throw new KilnError('the model has no triangles, and a .fmesh holds nothing else');
    return;
  }
  const format = vertexFormatOf(model, primitives, settings);
  const leftOut = leftOutOf(model, format.tangents);
  if (leftOut.length > 0) context.warn(`left out, since Forge's formats have no place for it: ${leftOut.join(', ')}`);

  const morphWeights = morphWeightsOf(model);
  const submeshes = meshes.flatMap((parts) =>
    parts.map((part) => cookSubmesh(model, part, format, settings, parts.length === 1)),
  );
  const mesh = { submeshes, morphWeights };
  const output = emitFile(context, `${baseOf(asset)}.fmesh`, writeFmesh(mesh));
  const { version, vertexCount, stride, tangents, morphs } = layoutOf(mesh);
  const original = primitives.reduce((sum, { attributes }) => sum + countOf(model.accessors[attributes.POSITION]), 0);
  emitModelSidecar(asset, context, 'mesh', {
    output,
    dependencies: await emitMaterials(asset, model, context),
    format_version: version,
    vertex_count: vertexCount,
    vertex_stride: stride,
    has_tangents: tangents,
    has_morphs: morphs,
    submesh_count: submeshes.length,
    lod_count: settings.lod_levels.length,
    lod_ratios: settings.lod_levels,
    original_vertex_count: original,
    dedup_ratio: Number((vertexCount / original).toFixed(4)),
  });
  const triangles = submeshes.reduce((sum, { geometry }) => sum + geometry.indices.length / 3, 0);
  context.describe({ vertices: vertexCount, triangles });
}
