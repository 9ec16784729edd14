import { KilnError } from '../../../base/errors.ts';
import {
  addClassicMaterial,
  type ClassicMap,
  type ClassicMaterial,
  plainMaterial,
  withNeededUvs,
} from '../classic-material.ts';
import { geometryOfCorners } from '../corners.ts';
import { addGeometry, vertexCountOf } from '../geometry.ts';
import { type Mesh, Mode } from '../gltf/schema.ts';
import { createAllowance } from '../limits.ts';
import type { Model } from '../model.ts';
import { type BlendShape, type FbxSkin, readBlendShapes, readSkin } from './deformers.ts';
import { type FbxObject, inputsOf } from './document.ts';
import { readPolygons } from './polygons.ts';
import { geometricTransform } from './pose.ts';
import { childOf } from './record.ts';

export interface FbxOptions {
  materials: Map<FbxObject, ClassicMaterial>;
  pathOf(map: ClassicMap): string;
  warn(message: string): void;
}

export interface NodeMesh {
  mesh: number;
  skin?: FbxSkin;
  shapes: BlendShape[];
}

/** Returns a function that adds a node's mesh to the model. Nodes that show the same thing share one. */
export function createMeshReader(model: Model, options: FbxOptions): (node: FbxObject) => NodeMesh | undefined {
  const allow = createAllowance();
  const materialNumbers = new Map<FbxObject | undefined, number>();
  const materialNumber = (object?: FbxObject) => {
    // A mesh with no material gets a plain one, since glTF's default material is a metal.
    const material = (object && options.materials.get(object)) ?? plainMaterial('default');
    const number = materialNumbers.get(object) ?? addClassicMaterial(model, material, options.pathOf);
    materialNumbers.set(object, number);
    return number;
  };

  const read = (node: FbxObject, source: FbxObject): NodeMesh | undefined => {
    const transform = geometricTransform(node);
    const { mesh: corners, pointCount, triangles } = readPolygons(source.record, node.name, transform);
    if (triangles.size === 0) return undefined;
    const skin = readSkin(source, node, pointCount, allow);
    const shapes = readBlendShapes(source, pointCount, transform, allow, options.warn);
    const targets = shapes.map(({ target }) => target);
    const deformed = { ...corners, targets, pointAttributes: { ...corners.pointAttributes, ...skin?.attributes } };
    const materials = inputsOf(node, 'Material');
    const primitives = [...triangles].map(([slot, list]) => {
      const material = materialNumber(materials[slot] ?? materials[0]);
      const geometry = geometryOfCorners(deformed, Mode.triangles, list);
      allow(vertexCountOf(geometry) * 32);
      return { ...addGeometry(model, withNeededUvs(geometry, model.json.materials?.[material])), material };
    });
    const mesh: Mesh = { name: source.name || node.name, primitives };
    if (shapes.length > 0) {
      mesh.weights = shapes.map(({ weight }) => weight);
      mesh.extras = { targetNames: shapes.map(({ name }) => name) };
    }
    model.json.meshes ??= [];
    return { mesh: model.json.meshes.push(mesh) - 1, skin, shapes };
  };

  const made = new Map<string, NodeMesh | undefined>();
  return (node) => {
    // Version 6 keeps the geometry in the node.
    const [source = node] = inputsOf(node, 'Geometry');
    if (childOf(source.record, 'Shape')) {
      throw new KilnError('blend shapes in FBX 6 cannot be read; export it as FBX 2011 or later');
    }
    if (/Nurb|Patch|Line/.test(source.subtype))
      options.warn(`"${node.name}" is not made of polygons; only its node is kept`);
    if (source.subtype !== 'Mesh') return undefined;
    const key =
      [source, ...inputsOf(node, 'Material')].map(({ record }) => record.values[0]).join() + geometricTransform(node);
    if (!made.has(key)) made.set(key, read(node, source));
    return made.get(key);
  };
}
