import { floatsOf } from '../../media/mesh/accessor.ts';
import type { Gltf, Node } from '../../media/mesh/gltf/schema.ts';
import { IDENTITY } from '../../media/mesh/matrix.ts';
import type { Model } from '../../media/mesh/model.ts';
import { parentsOf, rootsOf, sceneNodes } from '../../media/mesh/transforms.ts';
import type { Asset, Context } from '../../plugin/plugin.ts';
import { loadModel } from '../../plugins/mesh/load.ts';
import { checkLimit, shortName } from './formats/fields.ts';
import { type Scene, writeFscene } from './formats/fscene.ts';
import { type Skin, writeFskin } from './formats/fskin.ts';
import { baseOf, emitFile, emitModelSidecar } from './outputs.ts';
import { partsByMesh } from './parts.ts';
import type { SceneSettings } from './settings.ts';

const MAX_NODES = 4096;
const MAX_MESHES = 1024;
const MAX_ROOTS = 256;
const MAX_SKINS = 64;
const MAX_JOINTS = 256;

/**
 * Forge's loader needs every node to be below a root, and draws them all. Nodes outside the default scene keep their
 * numbers, which skins and clips refer to, but show no mesh.
 */
function treeOf(json: Gltf, context: Context): Pick<Scene, 'nodes' | 'roots'> {
  const shown = new Set(sceneNodes(json));
  const nodes = (json.nodes ?? []).map((node, number): Node => {
    if (shown.has(number) || node.mesh === undefined) return node;
    context.warn('a .fscene holds one scene, so nodes outside the default one show no mesh');
    return { ...node, mesh: undefined };
  });
  const parentless = new Set(rootsOf(json));
  let roots = [...new Set([...shown, ...parentless])].filter((node) => parentless.has(node));
  if (roots.length > MAX_ROOTS) roots = [nodes.push({ name: 'root', children: roots }) - 1];
  checkLimit(nodes.length, MAX_NODES, 'nodes', 'split the file');
  const parents = parentsOf({ ...json, nodes });
  return {
    roots,
    nodes: nodes.map((node, at) => ({ ...node, name: shortName(node.name ?? '', context.warn), parent: parents[at] })),
  };
}

function meshesOf(model: Model) {
  const meshes = partsByMesh(model);
  checkLimit(meshes.length, MAX_MESHES, 'meshes', 'split the file');
  return meshes.map((parts, number) => ({
    name: model.json.meshes?.[number].name ?? '',
    first_submesh: meshes.slice(0, number).flat().length,
    submesh_count: parts.length,
  }));
}

function skinsOf({ json: { skins = [] }, accessors }: Model, context: Context): Skin[] {
  checkLimit(skins.length, MAX_SKINS, 'skins', 'split the file');
  return skins.map(({ name = '', joints, skeleton = -1, inverseBindMatrices: matrices }, number) => {
    checkLimit(joints.length, MAX_JOINTS, `joints in skin ${number}`, 'export only the bones that deform the mesh');
    const inverseBinds =
      matrices === undefined
        ? Float32Array.from(joints.flatMap(() => IDENTITY))
        : floatsOf(accessors[matrices]).subarray(0, joints.length * IDENTITY.length);
    return { name: shortName(name, context.warn), skeleton, joints, inverseBinds };
  });
}

export async function cookScene(asset: Asset<SceneSettings>, context: Context): Promise<void> {
  const model = await loadModel(asset, context);
  const { nodes, roots } = treeOf(model.json, context);
  const meshes = meshesOf(model);
  const skins = asset.settings.skins ? skinsOf(model, context) : [];
  emitModelSidecar(asset, context, 'scene', {
    output: emitFile(context, `${baseOf(asset)}.fscene`, writeFscene({ roots, meshes, nodes })),
    dependencies: skins.length > 0 ? [emitFile(context, `${baseOf(asset)}.fskin`, writeFskin(skins))] : [],
    format_version: 1,
    node_count: nodes.length,
    mesh_count: meshes.length,
    root_count: roots.length,
    mesh_node_count: nodes.filter(({ mesh }) => mesh !== undefined).length,
    total_children: nodes.length - roots.length,
    meshes,
    nodes: nodes.map(({ name, parent, mesh = -1, children = [] }) => ({
      name,
      parent,
      mesh_index: mesh,
      child_count: children.length,
    })),
  });
}
