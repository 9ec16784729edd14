import { ByteReader, ByteWriter } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';
import { decodeText } from '../../base/text.ts';
import { type Descriptor, type Reference, replaceSpans, type Span } from './descriptor.ts';

const PAGES_BLOCK = 3;

export function readTextBmfont(text: string): Descriptor {
  const pages = text.matchAll(/^([ \t]*page[ \t].{0,200}?\bfile=)(?:"(.*?)"|(\S+))/gm);
  const references = [...pages].map(({ 0: whole, 1: before, 2: quoted, 3: bare, index }): Reference & Span => ({
    target: quoted ?? bare,
    kind: 'sheet',
    start: index + before.length,
    end: index + whole.length,
  }));
  return {
    format: 'bmfont',
    references,
    pixels: /^distanceField /m.test(text) ? 'data' : undefined,
    rewrite: (targets) => replaceSpans(text, references, targets, (target) => `"${target}"`),
  };
}

/** `BMF` and a version byte, then blocks of a type byte, a 32-bit size and the contents. */
export function readBinaryBmfont(bytes: Uint8Array): Descriptor<Uint8Array> {
  const reader = new ByteReader(bytes, 'bitmap font').seek(4);
  while (reader.u8() !== PAGES_BLOCK) reader.skip(reader.u32());
  const start = reader.offset;
  const names = decodeText(reader.bytes(reader.u32())).split('\0').slice(0, -1);
  return {
    format: 'bmfont',
    references: names.map((target) => ({ target, kind: 'sheet' })),
    rewrite(targets) {
      if (new Set(targets.map((target) => target.length)).size > 1) {
        throw new KilnError('a binary BMFont needs page names of one length; give all its pages the same format');
      }
      const block = new TextEncoder().encode(targets.map((target) => `${target}\0`).join(''));
      const writer = new ByteWriter().bytes(bytes.subarray(0, start)).u32(block.length).bytes(block);
      return writer.bytes(bytes.subarray(reader.offset)).finish();
    },
  };
}
