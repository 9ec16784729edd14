import { KilnError } from '../../base/errors.ts';
import { decodeText } from '../../base/text.ts';
import { addText, isDrawable, isMissed, nameCharacters, parseRange } from '../../media/font/charset.ts';
import type { Typeface } from '../../media/font/typeface.ts';
import type { ReadContext } from '../../plugin/plugin.ts';
import type { FontSettings } from './settings.ts';

/** Many tools save JSON and other string tables with every non-ASCII character escaped. */
function expandEscapes(text: string): string {
  return text.replace(/\\u([\da-fA-F]{4})/g, (_, digits) => String.fromCharCode(Number.parseInt(digits, 16)));
}

/** The sorted code points that the settings ask for. */
export async function gatherCharacters(
  { charset, characters, text_files }: FontSettings,
  typeface: Typeface,
  context: ReadContext,
): Promise<number[]> {
  const codePoints = new Set<number>();
  for (const part of [charset ?? (characters === undefined ? 'ascii' : [])].flat()) {
    if (part === 'all') for (const codePoint of typeface.font.face.collectUnicodes()) codePoints.add(codePoint);
    for (const [first, last] of parseRange(part) ?? []) {
      for (let codePoint = first; codePoint <= last; codePoint++) codePoints.add(codePoint);
    }
  }
  addText(codePoints, characters ?? '');
  const globs = [text_files].flat();
  const paths = globs.length > 0 ? await context.list(globs) : [];
  if (globs.length > 0 && paths.length === 0) throw new KilnError(`text_files matches no source: ${globs.join(', ')}`);
  for (const path of paths) addText(codePoints, expandEscapes(decodeText(await context.read(path), path)));
  const drawable = [...codePoints].filter(isDrawable).sort((a, b) => a - b);
  if (drawable.length === 0) throw new KilnError('the charset is empty');
  return drawable;
}

export function reportMissing(missing: number[], context: ReadContext): void {
  const missed = missing.filter(isMissed);
  if (missed.length > 0) context.warn(`the font has no glyph for ${nameCharacters(missed)}`);
}
