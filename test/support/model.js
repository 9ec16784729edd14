import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Logger, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import validator from 'gltf-validator';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { AnimationMixer, LoopOnce, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const COMPONENT_TYPES = { Uint8Array: 5121, Uint16Array: 5123, Uint32Array: 5125, Float32Array: 5126 };
const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };

/**
 * Makes a glTF. `describe(add)` returns its JSON, where `add(type, values)` gives an accessor's number.
 * Returns the text and the buffer, which is in a data URI unless `uri` names a file.
 */
export function makeGltf(describe, uri) {
  const [accessors, bufferViews, parts] = [[], [], []];
  let byteLength = 0;
  add.view = (bytes) => {
    const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
    bufferViews.push({ buffer: 0, byteOffset: byteLength, byteLength: bytes.length });
    byteLength += padded.length;
    return parts.push(padded) - 1;
  };
  function add(type, values) {
    const array = Array.isArray(values) ? Float32Array.from(values) : values;
    const width = WIDTHS[type];
    const limit = (pick) =>
      Array.from({ length: width }, (_, c) => array.reduce((a, b, i) => (i % width === c ? pick(a, b) : a), array[c]));
    const componentType = COMPONENT_TYPES[array.constructor.name];
    const bufferView = add.view(Buffer.from(array.buffer));
    const count = array.length / width;
    return accessors.push({ bufferView, componentType, type, count, min: limit(Math.min), max: limit(Math.max) }) - 1;
  }
  const json = { asset: { version: '2.0' }, scene: 0, scenes: [{ nodes: [0] }], ...describe(add) };
  const buffer = Buffer.concat(parts);
  const buffers = [{ byteLength, uri: uri ?? `data:application/octet-stream;base64,${buffer.toString('base64')}` }];
  return { text: JSON.stringify({ ...json, accessors, bufferViews, buffers }), buffer };
}

/** A grid of `size` by `size` quads over the unit square, in waves along Z. */
export function wavyGrid(size) {
  const row = size + 1;
  const positions = new Float32Array(row * row * 3);
  const uvs = new Float32Array(row * row * 2);
  const indices = new Uint32Array(size * size * 6);
  for (let vertex = 0, quad = 0; vertex < row * row; vertex++) {
    const [column, line] = [vertex % row, Math.floor(vertex / row)];
    const [x, y] = [column / size, line / size];
    positions.set([x, y, 0.1 * Math.sin(x * 6) * Math.cos(y * 5)], vertex * 3);
    uvs.set([x, 1 - y], vertex * 2);
    if (column === size || line === size) continue;
    indices.set([vertex, vertex + 1, vertex + row + 1, vertex, vertex + row + 1, vertex + row], quad++ * 6);
  }
  return { positions, uvs, indices };
}

export function jsonOfGlb(bytes) {
  return JSON.parse(bytes.subarray(20, 20 + bytes.readUInt32LE(12)));
}

const io = new NodeIO()
  .setLogger(new Logger(Logger.Verbosity.ERROR))
  .registerExtensions(ALL_EXTENSIONS)
  .registerDependencies({ 'meshopt.decoder': MeshoptDecoder, 'draco3d.decoder': await draco.createDecoderModule() });

/** A model file as glTF-Transform reads it, decompressed. */
export async function readDocument(path) {
  const document = await io.read(path);
  for (const extension of document.getRoot().listExtensionsUsed()) {
    if (/_compression$/.test(extension.extensionName)) extension.dispose();
  }
  return document;
}

async function errorsIn(bytes, folder) {
  const externalResourceFunction = async (uri) => readFileSync(join(folder, decodeURIComponent(uri)));
  const { issues } = await validator.validateBytes(bytes, { externalResourceFunction, maxIssues: 0 });
  return [...new Set(issues.messages.filter(({ severity }) => severity === 0).map(({ code }) => code))];
}

/** The Khronos validator's error codes. It cannot see inside compressed data, so that is checked decompressed as well. */
export async function validationErrors(path) {
  const bytes = readFileSync(path);
  const errors = await errorsIn(bytes, dirname(path));
  if (!path.endsWith('.glb') || !/_compression/.test(jsonOfGlb(bytes).extensionsUsed)) return errors;
  const plain = await errorsIn(await io.writeBinary(withoutTextures(await readDocument(path))));
  return [...errors, ...plain];
}

function withoutTextures(document) {
  for (const texture of document.getRoot().listTextures()) texture.dispose();
  return document;
}

/** A model file as three.js loads it. Textures are left out, since Node has no images. */
export async function loadScene(path) {
  const bytes = await io.writeBinary(withoutTextures(await readDocument(path)));
  return new GLTFLoader().parseAsync(bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.length), '');
}

/** The corners of every triangle in scene space, as three.js skins and morphs them at a time in a clip. */
export function posedCorners(scene, clip, time) {
  const mixer = new AnimationMixer(scene);
  if (clip) Object.assign(mixer.clipAction(clip).setLoop(LoopOnce).play(), { clampWhenFinished: true });
  mixer.setTime(time ?? 0);
  scene.updateMatrixWorld(true);
  const corners = [];
  scene.traverse((mesh) => {
    if (!mesh.isMesh) return;
    const { index, attributes } = mesh.geometry;
    for (let i = 0; i < (index ?? attributes.position).count; i++) {
      const corner = mesh.getVertexPosition(index ? index.getX(i) : i, new Vector3());
      corners.push(corner.applyMatrix4(mesh.matrixWorld).toArray());
    }
  });
  mixer.stopAllAction();
  return corners;
}

/** How far the worst point of either set is from the nearest point of the other. */
export function distanceBetween(a, b) {
  const [first, second] = [a, b].map((points) => [...new Map(points.map((point) => [`${point}`, point])).values()]);
  const squared = (p, q) => (p[0] - q[0]) ** 2 + (p[1] - q[1]) ** 2 + (p[2] - q[2]) ** 2;
  const nearest = (point, others) => others.reduce((best, other) => Math.min(best, squared(point, other)), Infinity);
  const worst = (from, to) => from.reduce((most, point) => Math.max(most, nearest(point, to)), 0);
  return Math.sqrt(Math.max(worst(first, second), worst(second, first)));
}
