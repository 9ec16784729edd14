import type { Gltf, Node } from './gltf/schema.ts';
import { compose, type Matrix, multiply } from './matrix.ts';

export function localTransform(node: Node): Matrix {
  return node.matrix ?? compose(node);
}

/** Each node's parent, or -1. */
export function parentsOf({ nodes = [] }: Gltf): number[] {
  const parents = nodes.map(() => -1);
  nodes.forEach((node, parent) => {
    for (const child of node.children ?? []) parents[child] = parent;
  });
  return parents;
}

/** The nodes that have no parent. */
export function rootsOf(json: Gltf): number[] {
  return parentsOf(json).flatMap((parent, node) => (parent < 0 ? [node] : []));
}

/** `roots` and all that lies below them, each parent before its children. */
export function descendantsOf({ nodes = [] }: Gltf, roots: number[]): number[] {
  const found = [...roots];
  for (const node of found) for (const child of nodes[node].children ?? []) found.push(child);
  return found;
}

/** The nodes of the default scene, or all nodes if there is no scene. */
export function sceneNodes(json: Gltf): number[] {
  return descendantsOf(json, json.scenes?.[json.scene ?? 0]?.nodes ?? rootsOf(json));
}

/** Each node's transform from its own space to the scene's, at rest. */
export function worldTransforms(json: Gltf): Matrix[] {
  const parents = parentsOf(json);
  const worlds = (json.nodes ?? []).map(localTransform);
  for (const node of descendantsOf(json, rootsOf(json))) {
    if (parents[node] >= 0) worlds[node] = multiply(worlds[parents[node]], worlds[node]);
  }
  return worlds;
}
