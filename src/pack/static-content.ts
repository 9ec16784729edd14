import { ByteReader, ByteWriter } from '../base/bytes.ts';
import { KilnError } from '../base/errors.ts';

const SIGNATURE = 'PLYOBF';
const VERSION = 1;
const VERIFY_CHECKSUM = 1;
const CHECKED_HEADER_SIZE = 20;
export const CONTAINER_HEADER_SIZE = 24;

export function fnv1a32(bytes: Uint8Array): number {
  let hash = 0x811c9dc5 | 0;
  for (let index = 0; index < bytes.length; index++) hash = Math.imul(hash ^ bytes[index], 0x01000193);
  return hash >>> 0;
}

function mix(first: number, second: number, counter: number): number {
  let hash = counter ^ first;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  hash ^= (hash >>> 16) ^ second;
  hash = Math.imul(hash ^ (hash >>> 15), 0x2545f491);
  return hash ^ (hash >>> 13);
}

/** XORs `bytes` in place, which both hides and reveals them. */
function applyKeystream(bytes: Uint8Array, salt: number): void {
  const first = mix(0x5f3a9c21, salt, 0x9e3779b9);
  const second = mix(0xb7e15163, salt, 0x85ebca77);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const words = bytes.length >>> 2;
  for (let word = 0; word < words; word++) {
    view.setInt32(word * 4, view.getInt32(word * 4, true) ^ mix(first, second, word), true);
  }
  for (let at = words * 4; at < bytes.length; at++) bytes[at] ^= mix(first, second, words) >>> (8 * (at % 4));
}

export function isContainer(bytes: Uint8Array): boolean {
  if (bytes.length < CONTAINER_HEADER_SIZE) return false;
  const header = new ByteReader(bytes, 'container');
  return (
    header.text(SIGNATURE.length) === SIGNATURE &&
    header.u8() === VERSION &&
    header.seek(CHECKED_HEADER_SIZE).u32() === fnv1a32(bytes.subarray(0, CHECKED_HEADER_SIZE))
  );
}

/**
 * Wraps a file as Polyphase's Static Content. The key is public, so this hides content from a glance and no more.
 * The salt comes from the content, so the same file always gives the same bytes.
 */
export function wrapContent(plain: Uint8Array): Uint8Array {
  if (isContainer(plain)) return plain;
  const checksum = fnv1a32(plain);
  const salt = mix(checksum, plain.length, 0);
  const writer = new ByteWriter('little', CONTAINER_HEADER_SIZE + plain.length);
  writer.text(SIGNATURE).u8(VERSION).u8(VERIFY_CHECKSUM).u32(plain.length).u32(salt).u32(checksum);
  const container = writer.u32(fnv1a32(writer.finish())).bytes(plain).finish();
  applyKeystream(container.subarray(CONTAINER_HEADER_SIZE), salt);
  return container;
}

export function unwrapContent(container: Uint8Array): Uint8Array {
  if (!isContainer(container)) throw new KilnError('its Static Content header is damaged');
  const reader = new ByteReader(container, 'content').seek(SIGNATURE.length + 1);
  const [flags, size, salt, checksum] = [reader.u8(), reader.u32(), reader.u32(), reader.u32()];
  const plain = new Uint8Array(reader.seek(CONTAINER_HEADER_SIZE).bytes(size));
  applyKeystream(plain, salt);
  if (flags & VERIFY_CHECKSUM && fnv1a32(plain) !== checksum) {
    throw new KilnError('its bytes do not match their checksum');
  }
  return plain;
}
