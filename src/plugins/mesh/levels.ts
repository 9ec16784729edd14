import { once } from '../../base/once.ts';
import { positionRange } from '../../media/mesh/bounds.ts';
import { compact, type Geometry, vertexCountOf } from '../../media/mesh/geometry.ts';
import type { Mesh, Primitive } from '../../media/mesh/gltf/schema.ts';
import { addAccessor, type Model } from '../../media/mesh/model.ts';
import { generateNormals } from '../../media/mesh/normals.ts';
import { changeGeometry } from '../../media/mesh/primitives.ts';
import { quantize } from '../../media/mesh/quantize.ts';
import { sharingAccessors } from '../../media/mesh/share.ts';
import { stripOrder } from '../../media/mesh/strips.ts';
import { triangulate } from '../../media/mesh/triangulate.ts';
import { weldedIndices } from '../../media/mesh/weld.ts';
import { quantizes } from './encode.ts';
import { isOn, type MeshSettings } from './settings.ts';

const loadDrawingOrder = once(async () => (await import('../../media/mesh/optimize.ts')).drawingOrder);

export interface Level {
  model: Model;
  /** The largest of any primitive, as a fraction of that primitive's size. */
  error: number;
}

/** Adds the normals and tangents that the settings ask for. */
export async function completeAttributes(model: Model, settings: MeshSettings): Promise<Model> {
  if (!settings.generate_normals && !settings.generate_tangents) return model;
  const tangents = settings.generate_tangents ? await import('../../media/mesh/tangents.ts') : undefined;
  return changeGeometry(model, (source, { material = -1 }) => {
    const geometry = settings.generate_normals ? generateNormals(source) : source;
    return tangents?.generateTangents(geometry, model.json.materials?.[material]?.normalTexture?.texCoord) ?? geometry;
  });
}

/** The model with about `ratio` of its triangles, welded, reordered and quantised as the settings say. */
export async function makeLevel(source: Model, ratio: number, settings: MeshSettings): Promise<Level> {
  const deduplicate = isOn(settings.deduplicate, settings);
  const simplifier = ratio < 1 ? await import('../../media/mesh/simplify.ts') : undefined;
  const compressed = settings.compression === 'meshopt';
  const reorder = isOn(settings.optimize, settings) && (compressed ? stripOrder : await loadDrawingOrder());
  const renumbers = deduplicate || simplifier || reorder;
  let error = 0;
  if (!renumbers && !quantizes(settings)) return { model: source, error };

  const meshSizes = new Map(source.json.meshes?.map((mesh) => [mesh, positionRange(source, mesh).size]));
  const cook = (original: Geometry, { material = -1 }: Primitive, mesh: Mesh): Geometry => {
    // Each step only replaces the indices, so that vertices are copied once, at the end.
    let geometry = { ...(simplifier || reorder ? triangulate(original) : original) };
    // Primitives may each use a little of one large vertex buffer.
    if (renumbers && geometry.indices.length < vertexCountOf(geometry)) geometry = compact(geometry);
    if (deduplicate || simplifier) geometry.indices = weldedIndices(geometry);
    if (simplifier) {
      const lockBorder = mesh.primitives.length > 1;
      const simplified = simplifier.simplify(geometry, { ratio, maxError: settings.lod_max_error, lockBorder });
      geometry.indices = simplified.indices;
      error = Math.max(error, simplified.error);
    }
    // Transparent triangles are blended in the order they are stored, and an artist may have sorted them.
    if (reorder && source.json.materials?.[material]?.alphaMode !== 'BLEND') geometry.indices = reorder(geometry);
    if (renumbers) geometry = compact(geometry);
    if (!quantizes(settings)) return geometry;
    const { position_bits: positionBits, normal_bits: normalBits, uv_bits: uvBits } = settings;
    return quantize(geometry, { meshSize: meshSizes.get(mesh) ?? 0, positionBits, normalBits, uvBits, compressed });
  };
  const model = changeGeometry(source, cook, deduplicate ? sharingAccessors() : addAccessor);
  return { model, error };
}
