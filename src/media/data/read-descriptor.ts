import { decodeText } from '../../base/text.ts';
import { readBinaryBmfont, readTextBmfont } from './bmfont-descriptor.ts';
import type { Descriptor } from './descriptor.ts';
import { decodeJson, parseJson } from './json.ts';
import { DESCRIPTOR_KEYS, readJsonDescriptor } from './json-descriptor.ts';
import { readSpineAtlas } from './spine-descriptor.ts';
import { readXmlDescriptor, xmlFormat } from './xml-descriptor.ts';

const HEAD_BYTES = 16384;

export function findJsonDescriptor(text: string): Descriptor | undefined {
  return DESCRIPTOR_KEYS.test(text) ? readJsonDescriptor(text, parseJson(text)) : undefined;
}

/**
 * Recognises a descriptor by how it begins, since extensions say little: a `.fnt` comes in four syntaxes, and a `.tsx`
 * may be TypeScript. Only a recognised file is decoded, so any other may hold anything.
 */
export function findDescriptor(bytes: Uint8Array, extension: string): Descriptor<string | Uint8Array> | undefined {
  const head = Buffer.from(bytes.subarray(0, HEAD_BYTES)).toString('latin1').replaceAll('\0', '');
  if (head.startsWith('BMF\x03')) return readBinaryBmfont(bytes);
  const format = xmlFormat(head);
  if (format) return readXmlDescriptor(decodeText(bytes), format);
  if (/^\W*(info|common) +\w+=/.test(head)) return readTextBmfont(decodeText(bytes));
  if (/^[\s\x80-\xff]*\{\s*"/.test(head)) return findJsonDescriptor(decodeJson(bytes));
  // This syntax is too loose to tell by itself: TypeScript can look the same.
  const mayBeSpine = extension === '.atlas' || extension === '.txt';
  if (mayBeSpine && /\.\w+[ \t]*[\r\n]+[ \t]*\w+:/.test(head)) return readSpineAtlas(decodeText(bytes));
}
