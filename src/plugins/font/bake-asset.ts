import { KilnError, messageOf } from '../../base/errors.ts';
import { type BakedFont, type BakeOptions, bakeFont } from '../../media/font/bake.ts';
import { checkAxes, openTypeface } from '../../media/font/typeface.ts';
import type { Context } from '../../plugin/plugin.ts';
import { gatherCharacters, reportMissing } from './characters.ts';
import type { FontSettings } from './settings.ts';
import { glyphStep } from './steps.ts';

/**
 * Bakes a font file with the characters, fallbacks and axes of its settings. It emits nothing, so any descriptor can
 * be written from the result. The calling plugin lists `glyphStep` in its `steps`.
 */
export async function bakeAsset(
  bytes: Uint8Array,
  settings: FontSettings,
  options: BakeOptions,
  context: Context,
): Promise<BakedFont> {
  const main = await openTypeface(bytes, settings.axes);
  checkAxes(main, settings.axes);
  const typefaces = [main];
  for (const path of [settings.fallback].flat()) {
    const fallback = await openTypeface(await context.read(path.replaceAll('\\', '/')), settings.axes).catch(
      (cause) => {
        throw new KilnError(`fallback ${path}: ${messageOf(cause)}`, { cause });
      },
    );
    typefaces.push(fallback);
  }
  const codePoints = await gatherCharacters(settings, main, context);
  const baked = await bakeFont(typefaces, codePoints, options, (job) => context.step(glyphStep, job));
  reportMissing(baked.missing, context);
  return baked;
}
