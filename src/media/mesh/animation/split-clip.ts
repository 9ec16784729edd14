import type { Animation, Mesh } from '../gltf/schema.ts';
import { addAccessor, type Model } from '../model.ts';

/** A clip that animates materials, lights or cameras only makes sense in the model that has them. */
export function canStandAlone({ channels, extensions }: Animation): boolean {
  return !extensions && channels.every(({ target }) => target.node !== undefined && !target.extensions);
}

/** A model of one clip and the node tree it moves, with the same names and numbers, and nothing to draw. */
export function splitClip({ json, accessors }: Model, clip: Animation): Model {
  const model: Model = {
    json: { asset: { ...json.asset, extensions: undefined }, scene: json.scene, animations: [clip] },
    accessors: accessors.slice(),
    images: [],
  };
  const origin = addAccessor(model, { array: new Float32Array(3), type: 'VEC3' });
  const meshes: Mesh[] = [];
  // glTF lets a clip set morph weights only on a node with a mesh, so such a node keeps a single point per primitive.
  const standIn = ({ name, extras, weights, primitives }: Mesh) => {
    const points = primitives.map(({ targets }) => ({
      mode: 0,
      attributes: { POSITION: origin },
      targets: targets?.map(() => ({ POSITION: origin })),
    }));
    return meshes.push({ name, extras, weights, primitives: points }) - 1;
  };
  const morphed = new Set(
    clip.channels.filter(({ target }) => target.path === 'weights').map(({ target }) => target.node),
  );
  model.json.scenes = json.scenes?.map(({ name, nodes }) => ({ name, nodes }));
  model.json.nodes = json.nodes?.map(({ name, children, matrix, translation, rotation, scale, mesh }, number) => {
    const original = morphed.has(number) ? json.meshes?.[mesh ?? -1] : undefined;
    return { name, children, matrix, translation, rotation, scale, mesh: original && standIn(original) };
  });
  if (meshes.length > 0) model.json.meshes = meshes;
  return model;
}
