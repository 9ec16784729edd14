import { KilnError } from '../../../base/errors.ts';
import { type Header, type OctReader, typeIdOf, VERSIONS } from './stream.ts';
import { readTexture, type Texture } from './texture.ts';

/** Size, page width and height, line spacing, bold and italic. */
const METRICS_SIZE = 18;
/** Filter, wrap mode and mip flag. */
const SAMPLER_SIZE = 3;
const GLYPH_SIZE = 32;

/**
 * A font baked from a TTF holds a whole texture asset, which each platform reads in its own form.
 * Returns that and the bytes before it; what follows is the TTF, which only the editor reads.
 */
export function readFontTexture(
  reader: OctReader,
  header: Header,
): { before: Uint8Array; texture: Texture } | undefined {
  reader.skip(METRICS_SIZE);
  const isBaked = header.version >= VERSIONS.fontFlag && reader.bool();
  reader.skip(SAMPLER_SIZE);
  reader.skip(reader.u32() * GLYPH_SIZE);
  if (!isBaked || !reader.bool()) return undefined;
  const before = reader.source.subarray(0, reader.offset);
  const inner = reader.header();
  if (inner.typeId !== typeIdOf('Texture')) throw new KilnError('the font is damaged: its page is not a texture');
  return { before, texture: readTexture(reader, inner) };
}
