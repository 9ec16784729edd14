import { createRequire } from 'node:module';
import type { Components } from '../accessor.ts';

/** The parts of Draco's Emscripten bindings that Kiln calls. The package has no types. */
interface Handle {
  readonly ptr: number;
}

interface Library {
  destroy(object: Handle): void;
}

interface DecodedMesh extends Handle {
  num_faces(): number;
  num_points(): number;
}

export interface DracoDecoder extends Library, Record<`DT_${string}`, number> {
  HEAPU8: Uint8Array;
  _malloc(size: number): number;
  _free(pointer: number): void;
  Mesh: new () => DecodedMesh;
  Decoder: new () => Handle & {
    DecodeArrayToMesh(bytes: Uint8Array, length: number, mesh: Handle): { ok(): boolean };
    GetAttributeByUniqueId(mesh: Handle, id: number): Handle;
    GetAttributeDataArrayForAllPoints(mesh: Handle, attribute: Handle, type: number, size: number, to: number): boolean;
    GetTrianglesUInt32Array(mesh: Handle, size: number, to: number): boolean;
  };
}

type AddAttribute = (mesh: Handle, kind: number, count: number, width: number, values: Components) => number;

export interface DracoEncoder extends Library, Record<Uppercase<string>, number> {
  Mesh: new () => Handle;
  DracoInt8Array: new () => Handle & { GetValue(index: number): number };
  MeshBuilder: new () => Handle &
    Record<`Add${string}Attribute`, AddAttribute> & {
      AddFacesToMesh(mesh: Handle, count: number, indices: Uint32Array): boolean;
    };
  ExpertEncoder: new (
    mesh: Handle,
  ) => Handle & {
    SetAttributeQuantization(attribute: number, bits: number): void;
    SetAttributeExplicitQuantization(id: number, bits: number, width: number, origin: number[], range: number): void;
    SetSpeedOptions(encode: number, decode: number): void;
    SetTrackEncodedProperties(track: boolean): void;
    EncodeToDracoBuffer(deduplicate: boolean, output: Handle): number;
    GetNumberOfEncodedPoints(): number;
    GetNumberOfEncodedFaces(): number;
  };
}

const require = createRequire(import.meta.url);

/** A module that aborts prints nothing, and is replaced for the next model, since its memory cannot be trusted. */
function loader<Module>(create: 'createDecoderModule' | 'createEncoderModule'): () => Promise<Module> {
  let loading: Promise<Module> | undefined;
  const options = { print() {}, printErr() {}, onAbort: () => (loading = undefined) };
  return () => (loading ??= require('draco3dgltf')[create]({ ...options }) as Promise<Module>);
}

export const loadDracoDecoder = loader<DracoDecoder>('createDecoderModule');
export const loadDracoEncoder = loader<DracoEncoder>('createEncoderModule');
