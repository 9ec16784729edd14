import { KilnError } from '../../../base/errors.ts';

export function isDataUri(uri: string): boolean {
  return /^data:/i.test(uri);
}

export function decodeDataUri(uri: string): Uint8Array {
  const header = /^data:[^,]*;base64,/i.exec(uri);
  if (!header) throw new KilnError('a data URI is not in base64');
  return Buffer.from(uri.slice(header[0].length), 'base64');
}

/** The file name in a URI. A percent sign that starts no valid escape stands for itself, as some exporters mean it to. */
export function decodeFileUri(uri: string): string {
  return uri.replace(/(%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll('%', ''), 'hex').toString());
}

export function encodeFileUri(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}
