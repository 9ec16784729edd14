/** Inclusive ranges of code points. */
const NAMED_SETS: Record<string, [number, number][] | undefined> = {
  ascii: [[0x20, 0x7e]],
  latin1: [
    [0x20, 0x7e],
    [0xa0, 0xff],
  ],
};
const NEVER_DRAWN = /[\p{Control}\p{Surrogate}\u2028\u2029\ufeff]/u;
const NEEDS_NO_INK = /[\p{White_Space}\p{Default_Ignorable_Code_Point}\u2800]/u;
const NOT_MISSED = /[\p{Default_Ignorable_Code_Point}\p{Unassigned}]/u;
const LISTED = 20;

/** The ranges of `ascii`, `latin1`, `U+20AC` or `U+0400-04FF`; nothing if it is none of these. */
export function parseRange(text: string): [number, number][] | undefined {
  const [, from, to = from] = /^U\+([\da-f]{1,6})(?:-(?:U\+)?([\da-f]{1,6}))?$/i.exec(text) ?? [];
  if (from === undefined) return Object.hasOwn(NAMED_SETS, text) ? NAMED_SETS[text] : undefined;
  const [first, last] = [from, to].map((digits) => Number.parseInt(digits, 16));
  return first <= last && last <= 0x10ffff ? [[first, last]] : undefined;
}

/** Adds a text's characters, in composed form too, since editors differ in how they save accents. */
export function addText(codePoints: Set<number>, text: string): void {
  for (const form of new Set([text, text.normalize()])) {
    for (const character of form) codePoints.add(character.codePointAt(0) ?? 0);
  }
}

export const isDrawable = (codePoint: number) => !NEVER_DRAWN.test(String.fromCodePoint(codePoint));
export const needsInk = (codePoint: number) => !NEEDS_NO_INK.test(String.fromCodePoint(codePoint));
/** Whether a reader would notice that the font lacks it. Joiners and the gaps in a range are not missed. */
export const isMissed = (codePoint: number) => !NOT_MISSED.test(String.fromCodePoint(codePoint));

/** Such as `"漢" (U+6F22), "😀" (U+1F600)`. */
export function nameCharacters(codePoints: number[]): string {
  const names = codePoints
    .slice(0, LISTED)
    .map((point) => `"${String.fromCodePoint(point)}" (U+${point.toString(16).toUpperCase().padStart(4, '0')})`);
  return names.join(', ') + (codePoints.length > LISTED ? ` and ${codePoints.length - LISTED} more` : '');
}
