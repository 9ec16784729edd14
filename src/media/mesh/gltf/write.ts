import { mapValues } from '../geometry.ts';
import type { Model } from '../model.ts';
import { writeContainer } from './container.ts';
import type { DracoBits } from './draco-encode.ts';
import { DRACO, declareExtension, hasUnknownExtension, INSTANCING, MESHOPT, QUANTIZATION } from './extensions.ts';
import { type Animation, Mode, type Node, type Primitive, type StoredAccessor, type StoredGltf } from './schema.ts';
import { createSlots } from './slots.ts';
import { createViewWriter } from './view-writer.ts';
import { type Usage, writeAccessor } from './write-accessor.ts';

export type Compression = { method: 'none' | 'meshopt' } | { method: 'draco'; bits: DracoBits };

/** Writes one of the model's accessors, once, and returns its number in the file. */
type UseAccessor = (number: number, usage: Usage) => number;

const TIME: Usage = { kind: 'time', bounded: true };

/** A model as one GLB. An image with a `uri` in the JSON stays outside; the others must have bytes. */
export async function writeGlb(model: Model, compression: Compression = { method: 'none' }): Promise<Uint8Array> {
  const json: StoredGltf = { ...model.json };
  const views = createViewWriter(model, compression.method === 'meshopt');
  const accessors = createSlots<StoredAccessor>(model.pinned?.accessors);
  const encodeDraco =
    compression.method === 'draco'
      ? await (await import('./draco-encode.ts')).createDracoWriter(model, compression.bits, views, accessors)
      : undefined;

  const numbersByKind = new Map<string, number[]>();
  const use: UseAccessor = (number, usage) => {
    const numbers = numbersByKind.getOrInsert(usage.kind, []);
    if (numbers[number] === undefined) {
      const accessor = model.accessors[number];
      if (accessor.filter?.name === 'OCTAHEDRAL') declareExtension(json, QUANTIZATION, 'required');
      numbers[number] = accessors.add(writeAccessor(accessor, usage, views), number);
    }
    return numbers[number];
  };

  json.meshes &&= json.meshes.map((mesh) => ({
    ...mesh,
    primitives: mesh.primitives.map((primitive) => {
      const packed = hasUnknownExtension(mesh) ? undefined : encodeDraco?.(primitive, mesh);
      if (packed) declareExtension(json, DRACO, 'required');
      return { ...(packed ?? writeVertices(primitive, use)), targets: writeTargets(primitive, use) };
    }),
  }));
  json.nodes &&= json.nodes.map((node) => writeInstances(node, use));
  json.skins &&= json.skins.map(({ inverseBindMatrices: matrices, ...skin }) => ({
    ...skin,
    inverseBindMatrices: matrices === undefined ? undefined : use(matrices, { kind: 'matrices' }),
  }));
  json.animations &&= json.animations.map((animation) => writeAnimation(animation, use));
  for (const number of model.pinned?.accessors ?? []) {
    const written = [...numbersByKind.values()].some((numbers) => numbers[number] === number);
    if (!written)
      use(number, { kind: `pinned ${number}`, bounded: model.accessors[number].array instanceof Float32Array });
  }
  json.images &&= json.images.map((image, number) =>
    image.uri === undefined ? { ...image, bufferView: views.add(model.images[number].bytes as Uint8Array) } : image,
  );

  const { parts, buffers, bufferViews } = views.finish();
  if (buffers?.length === 2) declareExtension(json, MESHOPT, 'required');
  const table = accessors.finish({ componentType: 5126, count: 1, type: 'SCALAR' });
  return writeContainer({ ...json, accessors: table, bufferViews, buffers }, parts);
}

function writeAttributes(attributes: Record<string, number>, prefix: string, use: UseAccessor): Record<string, number> {
  return mapValues(attributes, (number, name) =>
    use(number, { kind: prefix + name, buffer: 'vertex', bounded: name === 'POSITION' }),
  );
}

function writeVertices(primitive: Primitive, use: UseAccessor): Primitive {
  const { indices, mode = Mode.triangles } = primitive;
  // The triangle codec may rotate a triangle's corners, which an unknown extension could depend on.
  const buffer = mode === Mode.triangles && !hasUnknownExtension(primitive) ? 'triangles' : 'indices';
  return {
    ...primitive,
    attributes: writeAttributes(primitive.attributes, '', use),
    indices: indices === undefined ? undefined : use(indices, { kind: buffer, buffer }),
  };
}

function writeTargets({ targets }: Primitive, use: UseAccessor): Primitive['targets'] {
  return targets?.map((target) => writeAttributes(target, 'target ', use));
}

function writeInstances(node: Node, use: UseAccessor): Node {
  const instancing = node.extensions?.[INSTANCING];
  if (!instancing) return node;
  const numbers = (instancing.attributes ?? {}) as Record<string, number>;
  const attributes = mapValues(numbers, (number, name) => use(number, { kind: `instance ${name}` }));
  return { ...node, extensions: { ...node.extensions, [INSTANCING]: { ...instancing, attributes } } };
}

function writeAnimation(animation: Animation, use: UseAccessor): Animation {
  const paths: string[] = [];
  for (const { sampler, target } of animation.channels) paths[sampler] = target.path;
  const samplers = animation.samplers.map((sampler, number) => ({
    ...sampler,
    input: use(sampler.input, TIME),
    output: use(sampler.output, { kind: paths[number] ?? 'unused' }),
  }));
  return { ...animation, samplers };
}
