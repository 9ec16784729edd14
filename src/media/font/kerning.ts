import * as harfbuzz from 'harfbuzzjs';
import { KilnError } from '../../base/errors.ts';
import { readKernTable } from './kern-table.ts';
import type { Typeface } from './typeface.ts';

export interface KerningPair {
  first: number;
  second: number;
  /** In ems. */
  advance: number;
}

interface Letter {
  codePoint: number;
  glyph: number;
  advance: number;
}

/** Ideographs and syllable blocks are set on a grid, and number thousands. Marks are placed by anchors instead. */
const UNKERNED = /[\p{Script=Han}\p{Script=Hangul}\p{Mark}]/u;
/** A font keeps separate rules for each script. The last pattern takes all the rest. */
const SCRIPTS = [
  /\p{sc=Common}/u,
  /\p{sc=Latin}/u,
  /\p{sc=Cyrillic}/u,
  /\p{sc=Greek}/u,
  /[\p{sc=Hira}\p{sc=Kana}]/u,
  /./su,
];
/** No font has a glyph for it, so it keeps one pair from affecting the next. */
const SEPARATOR = 0xffff;
const SUBSTITUTIONS = ['liga', 'clig', 'calt', 'rlig', 'rclt', 'ccmp', 'locl', 'rvrn'];
const MAX_LETTERS = 4000;

/** Shapes `first` before each of `seconds`, in one call, and adds the pairs that HarfBuzz moved. */
function shapeRow(
  { font, unitsPerEm }: Typeface,
  buffer: harfbuzz.Buffer,
  first: Letter,
  seconds: Letter[],
  pairs: KerningPair[],
): void {
  const text: number[] = [];
  for (const { codePoint } of seconds) text.push(first.codePoint, codePoint, SEPARATOR);
  buffer.clearContents();
  buffer.addCodePoints(text);
  buffer.setDirection(harfbuzz.Direction.LTR);
  buffer.guessSegmentProperties();
  harfbuzz.shape(
    font,
    buffer,
    SUBSTITUTIONS.map((tag) => new harfbuzz.Feature(tag, 0)),
  );
  const glyphs = buffer.getGlyphInfos();
  const positions = buffer.getGlyphPositions();
  for (let at = 0; at + 1 < glyphs.length; at++) {
    if (glyphs[at].cluster % 3 !== 0) continue;
    const second = seconds[glyphs[at].cluster / 3];
    if (glyphs[at].codepoint !== first.glyph || glyphs[at + 1].codepoint !== second.glyph) continue;
    const change = positions[at].xAdvance - positions[at].xOffset + positions[at + 1].xOffset - first.advance;
    if (change !== 0) pairs.push({ first: first.codePoint, second: second.codePoint, advance: change / unitsPerEm });
  }
}

function olderKerningOf({ font }: Typeface, codePoints: number[]): KerningPair[] {
  const table = font.face.referenceTable('kern');
  if (!table) return [];
  const amounts = readKernTable(table);
  const characters = new Map<number | undefined, number[]>();
  for (const codePoint of codePoints) {
    const glyph = font.nominalGlyph(codePoint);
    characters.getOrInsert(glyph, []).push(codePoint);
  }
  const pairs: KerningPair[] = [];
  for (const [key, amount] of amounts) {
    if (amount === 0) continue;
    for (const first of characters.get(key >>> 16) ?? []) {
      for (const second of characters.get(key & 0xffff) ?? [])
        pairs.push({ first, second, advance: amount / font.face.upem });
    }
  }
  return pairs;
}

/** What GPOS, or an older `kern` table, does to each pair of the characters when it stands alone. */
export function kerningOf(typeface: Typeface, codePoints: number[]): KerningPair[] {
  const { font } = typeface;
  if (!font.face.getTableFeatureTags('GPOS').includes('kern')) return olderKerningOf(typeface, codePoints);
  const scripts = SCRIPTS.map((): Letter[] => []);
  for (const codePoint of codePoints) {
    const character = String.fromCodePoint(codePoint);
    if (UNKERNED.test(character)) continue;
    const glyph = font.nominalGlyph(codePoint) ?? 0;
    const script = SCRIPTS.findIndex((pattern) => pattern.test(character));
    scripts[script].push({ codePoint, glyph, advance: font.glyphHAdvance(glyph) });
  }
  if (scripts.flat().length > MAX_LETTERS) {
    throw new KilnError(`over ${MAX_LETTERS} characters are too many to kern; use fewer, or set kerning = false`);
  }
  const pairs: KerningPair[] = [];
  const buffer = new harfbuzz.Buffer();
  const [common] = scripts;
  for (const script of scripts) {
    // Punctuation and digits take on the script of the letter beside them; two scripts are never kerned together.
    const rows = script === common ? scripts.filter(({ length }) => length > 0) : [[...script, ...common]];
    for (const first of script) for (const seconds of rows) shapeRow(typeface, buffer, first, seconds, pairs);
  }
  return pairs;
}
