import { alignUp, ByteReader, ByteWriter } from '../../../base/bytes.ts';
import { KilnError } from '../../../base/errors.ts';
import { decodeText } from '../../../base/text.ts';
import { parseJson } from '../../data/json.ts';
import { checkShape } from './check-shape.ts';
import type { StoredGltf } from './schema.ts';

const GLB_MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;

export interface Container {
  json: StoredGltf;
  /** A GLB's own buffer. */
  binary?: Uint8Array;
}

/** The text of a `.gltf` or a `.glb`, not yet parsed. The contents decide which it is, not the file's name. */
export function splitContainer(bytes: Uint8Array): { text: Uint8Array; binary?: Uint8Array } {
  const reader = new ByteReader(bytes, 'GLB');
  if (bytes.length < 4 || reader.u32() !== GLB_MAGIC) return { text: bytes };
  const version = reader.u32();
  if (version !== 2) throw new KilnError(`this is GLB version ${version}; export it as glTF 2.0`);
  const file = new ByteReader(reader.seek(0).bytes(new ByteReader(bytes, 'GLB').seek(8).u32()), 'GLB').seek(12);
  const chunks = new Map<number, Uint8Array>();
  while (file.remaining >= 8) {
    const length = file.u32();
    chunks.set(file.u32(), file.bytes(length));
  }
  const text = chunks.get(JSON_CHUNK);
  if (!text) throw new KilnError('the GLB has no JSON chunk');
  return { text, binary: chunks.get(BINARY_CHUNK) };
}

export function readContainer(bytes: Uint8Array): Container {
  const { text, binary } = splitContainer(bytes);
  const json = parseJson(decodeText(text)) as StoredGltf | null;
  if (!json || !String(json.asset?.version).startsWith('2.')) {
    throw new KilnError('this is not a glTF 2.0 file: asset.version is not "2.0"');
  }
  checkShape(json);
  return { json, binary };
}

/** A GLB whose buffer is `parts`, each padded to four bytes. */
export function writeContainer(json: StoredGltf, parts: Uint8Array[]): Uint8Array {
  const text = Buffer.from(JSON.stringify(json));
  const textLength = alignUp(text.length, 4);
  const binaryLength = parts.reduce((sum, part) => sum + alignUp(part.length, 4), 0);
  const length = 20 + textLength + (binaryLength > 0 ? 8 + binaryLength : 0);
  const writer = new ByteWriter('little', length).u32(GLB_MAGIC).u32(2).u32(length);
  writer
    .u32(textLength)
    .u32(JSON_CHUNK)
    .bytes(text)
    .text(' '.repeat(textLength - text.length));
  if (binaryLength > 0) writer.u32(binaryLength).u32(BINARY_CHUNK);
  for (const part of parts) writer.bytes(part).align(4);
  return writer.finish();
}
