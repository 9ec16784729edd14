import { KilnError } from '../../base/errors.ts';
import { nameCharacters } from '../../media/font/charset.ts';
import { probeFont } from '../../media/font/font-file.ts';
import type { Asset, Context } from '../../plugin/plugin.ts';
import { gatherCharacters, reportMissing } from './characters.ts';
import type { FontSettings } from './settings.ts';
import { webFontStep } from './steps.ts';

async function convert({ bytes, settings }: Asset<FontSettings>, context: Context): Promise<Uint8Array> {
  const { charset, characters, text_files, axes } = settings;
  const subsets = charset !== undefined || characters !== undefined || text_files.length > 0;
  if (!subsets && Object.keys(axes).length === 0) {
    return probeFont(bytes) === 'woff2' ? bytes : context.step(webFontStep, { bytes, axes });
  }
  const { checkAxes, openTypeface } = await import('../../media/font/typeface.ts');
  const typeface = await openTypeface(bytes);
  checkAxes(typeface, axes);
  if (!subsets) return context.step(webFontStep, { bytes, axes });

  const wanted = await gatherCharacters(settings, typeface, context);
  const present = new Set(typeface.font.face.collectUnicodes());
  const codePoints = wanted.filter((codePoint) => present.has(codePoint));
  if (codePoints.length === 0) {
    throw new KilnError(`the font has none of the characters asked for: ${nameCharacters(wanted)}`);
  }
  reportMissing(
    wanted.filter((codePoint) => !present.has(codePoint)),
    context,
  );
  return context.step(webFontStep, { bytes, codePoints, axes });
}

export async function cookWebFont(asset: Asset<FontSettings>, context: Context): Promise<void> {
  context.emit(asset.extension === '.woff2' ? asset.name : `${asset.stem}.woff2`, await convert(asset, context));
  context.describe({ format: 'woff2' });
}
