import * as v from 'valibot';
import type { Asset, Context } from '../../plugin/plugin.ts';
import { cookConversion, planConversion } from '../../plugins/texture/cook.ts';
import { textureSettings } from '../../plugins/texture/settings.ts';
import type { ImageSettings } from './settings.ts';

export const TEXTURE_DEFAULTS = v.parse(textureSettings, {});

/** Ships an image under its own name, and says whether the atlas may show it. */
export async function cookImage(asset: Asset<ImageSettings>, context: Context): Promise<void> {
  const conversion = await planConversion(asset, { ...TEXTURE_DEFAULTS, ...asset.settings }, { origin: asset });
  const { files, meta } = await cookConversion(conversion, asset.extension, context);
  context.emit(asset.name, files[0].bytes);
  // The atlas is drawn from sources, which must look as the engine would show this file. A model's texture repeats.
  const { turned, cmyk } = conversion.info;
  const atlas = files[0].bytes === asset.bytes && !turned && !cmyk && asset.settings.reader === 'any';
  context.describe({ ...meta, atlas });
}
