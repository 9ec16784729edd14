import { toHex } from '../pack/kpak-layout.ts';

// Node's modules are asked for at run time, so that any bundler can build this code for a browser.
const builtin = globalThis.document ? undefined : globalThis.process?.getBuiltinModule;
/** @internal A browser game has no types for Node. */
export const fs = builtin?.('node:fs');
const nodeCrypto = builtin?.('node:crypto');
/** @internal */
export const zlib = builtin?.('node:zlib');
const nodeUrl = builtin?.('node:url');

export type Bytes = Uint8Array<ArrayBuffer>;

/** Whether bytes have this SHA-256. A page served over plain HTTP has no means to tell, and trusts them. */
export async function hasHash(bytes: Bytes, hash: string): Promise<boolean> {
  if (nodeCrypto) return nodeCrypto.hash('sha256', bytes) === hash;
  const digest = await globalThis.crypto?.subtle?.digest('SHA-256', bytes);
  return !digest || toHex(new Uint8Array(digest)) === hash;
}

/** A path on this machine, or a URL to fetch. */
export type Place = string | URL;

export function placeOf(source: string | URL): Place {
  if (nodeUrl && typeof source === 'string' && !/^(https?|file|data|blob):/i.test(source)) return source;
  const url = new URL(source, globalThis.document?.baseURI ?? globalThis.location?.href);
  return nodeUrl && url.protocol === 'file:' ? nodeUrl.fileURLToPath(url) : url;
}

/** The place of a `/`-separated path, taken from the folder that `place` is or lies in. */
export function beside(place: Place, path: string): Place {
  if (/(^|\/)\.{0,2}(\/|$)|\\/.test(path)) throw new Error(`"${path}" is not a safe path`);
  if (typeof place === 'string') return place.replace(/[^/\\]*$/, '') + path;
  return new URL(path.split('/').map(encodeURIComponent).join('/'), place);
}

/** Names the place in an error. A URL's query is left out, since it may hold a token. */
export function failure(place: Place | undefined, cause: unknown): Error {
  const name = place instanceof URL ? place.href.split('?')[0].slice(0, 200) : (place ?? 'the pack');
  return new Error(`${name}: ${cause instanceof Error ? cause.message : cause}`, { cause });
}
