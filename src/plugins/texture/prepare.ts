import { bleed, coverageOf, premultiply, withCoverage } from '../../media/image/alpha.ts';
import { decodeProbed } from '../../media/image/decode.ts';
import type { ImageInfo } from '../../media/image/formats.ts';
import { type Image, isOpaque, type Size, toImage8 } from '../../media/image/image.ts';
import type { Role } from '../../media/image/light.ts';
import { mipChain } from '../../media/image/mips.ts';
import { resizeImage } from '../../media/image/resize.ts';
import type { Variant } from './files.ts';
import { roleOf, statedRole } from './role.ts';
import type { TextureSettings } from './settings.ts';

/** All that decides a texture's bytes. It holds no name, so a renamed file finds its old result. */
export interface Conversion {
  source: Uint8Array | Image;
  info: ImageInfo;
  hint: Role;
  delicate: boolean;
  settings: TextureSettings;
  variants: Variant[];
}

export interface Pixels {
  image: Image;
  role: Role;
}

/** glTF tells its readers to ignore profiles, and the numbers in a data texture are not colours. */
export function ignoresProfile(settings: TextureSettings, role: Role): boolean {
  return settings.reader === 'gltf' || role !== 'color';
}

export async function loadPixels({ source, info, hint, settings, variants }: Conversion): Promise<Pixels> {
  if (!(source instanceof Uint8Array)) return { image: source, role: roleOf(source, hint, settings) };
  const decode = (ignoreProfile: boolean) =>
    decodeProbed(source, info, { ignoreProfile, firstFrame: true, size: variants[0] });
  const ignored = ignoresProfile(settings, statedRole(settings) ?? hint);
  const image = await decode(ignored);
  const role = roleOf(image, hint, settings);
  const guessedWrong = info.profiled && ignored && !ignoresProfile(settings, role);
  return { image: guessedWrong ? await decode(false) : image, role };
}

/** The image at one size, and its mips. A level that nothing changed is `pixels.image` itself. */
export async function makeLevels({ source, info, settings }: Conversion, pixels: Pixels, size: Size): Promise<Image[]> {
  const { image, role } = pixels;
  const options = { role, filter: settings.filter };
  const resized = size.width !== image.width || size.height !== image.height;
  const redrawn = resized && info.format === 'svg' && source instanceof Uint8Array;
  let base = redrawn ? await decodeProbed(source, info, { size }) : resizeImage(image, size, options);

  const hasAlpha = (settings.alpha_bleed || settings.premultiply || settings.alpha_cutoff > 0) && !isOpaque(image);
  const isCoverage = hasAlpha && role === 'color';
  if (isCoverage && settings.alpha_bleed && !settings.premultiply) base = bleed(base);
  let levels = settings.generate_mipmaps ? mipChain(base, options) : [base];
  if (hasAlpha && settings.alpha_cutoff > 0) {
    const coverage = coverageOf(image, settings.alpha_cutoff);
    levels = levels.map((level, mip) =>
      mip > 0 || resized ? withCoverage(level, settings.alpha_cutoff, coverage) : level,
    );
  }
  if (isCoverage && settings.premultiply) levels = levels.map(premultiply);
  return settings.bit_depth === 8 ? levels.map(toImage8) : levels;
}
