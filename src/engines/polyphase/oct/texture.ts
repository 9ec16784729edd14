import { KilnError } from '../../../base/errors.ts';
import { FILTERS, type Filter, WRAP_MODES, type WrapMode } from '../../../media/console/formats.ts';
import type { Image8 } from '../../../media/image/image.ts';
import { type Header, type OctReader, type OctWriter, VERSIONS } from './stream.ts';

export interface TextureProperties {
  /** An index into `TEXTURE_FORMATS`. It takes effect on consoles; a number past the end counts as `rgba8`. */
  format: number;
  filter: Filter;
  wrap: WrapMode;
  mipmapped: boolean;
  renderTarget: boolean;
  srgb: boolean;
  forceHighQuality: boolean;
  /** Each step above 1 halves the sides. */
  downsampleFactor: number;
}

export interface Texture extends TextureProperties {
  header: Header;
  image: Image8;
}

/** What a console loads in place of the pixels. */
export interface ConsolePayload {
  width: number;
  height: number;
  levels: number;
  /** A whole TPL or t3x. */
  file: Uint8Array;
}

/** Reads a texture as the editor saves it, from after its header. */
export function readTexture(reader: OctReader, header: Header): Texture {
  const [width, height, , , format, filter, wrap] = Array.from({ length: 7 }, () => reader.u32());
  const [mipmapped, renderTarget, srgb] = [reader.bool(), reader.bool(), reader.bool()];
  const hasQuality = header.version >= VERSIONS.textureQuality;
  const [forceHighQuality, downsampleFactor] = hasQuality ? [reader.bool(), reader.u8()] : [false, 1];
  if (width === 0 || height === 0 || filter >= FILTERS.length || wrap >= WRAP_MODES.length) {
    throw new KilnError('the texture is damaged: its size, filter or wrap mode is out of range');
  }
  if (reader.remaining < width * height * 4) {
    throw new KilnError(`the ${width}×${height} texture ends early, or was already cooked for a console`);
  }
  const image = { width, height, data: reader.bytes(width * height * 4) };
  const flags = { mipmapped, renderTarget, srgb, forceHighQuality, downsampleFactor };
  return { header, image, format, filter: FILTERS[filter], wrap: WRAP_MODES[wrap], ...flags };
}

/** Writes its header too. With a payload, the image gives only the size that the game sees in the editor. */
export function writeTexture(writer: OctWriter, texture: Texture, payload?: ConsolePayload): OctWriter {
  const { header, image } = texture;
  const filter = FILTERS.indexOf(texture.filter);
  writer.header({ ...header, version: Math.max(header.version, VERSIONS.written) });
  writer.u32(image.width).u32(image.height);
  writer.u32(texture.mipmapped ? 32 - Math.clz32(Math.max(image.width, image.height)) : 1).u32(1);
  writer.u32(texture.format).u32(filter).u32(WRAP_MODES.indexOf(texture.wrap));
  writer.bool(texture.mipmapped).bool(texture.renderTarget).bool(texture.srgb);
  writer.bool(texture.forceHighQuality).u8(texture.downsampleFactor);
  if (!payload) return writer.bytes(image.data);
  return writer.u32(payload.width).u32(payload.height).u32(payload.levels).u32(filter).block(payload.file);
}
