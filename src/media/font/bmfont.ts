// AngelCode's BMFont descriptor, with the `distanceField` record that PixiJS and others read. It holds only integers.

import { KilnError } from '../../base/errors.ts';
import { markup } from '../../base/template.ts';
import type { BakedFont } from './bake.ts';

type Fields = Record<string, string | number | undefined>;

interface Records {
  head: [string, Fields][];
  pages: Fields[];
  chars: Fields[];
  kernings: Fields[];
  field: Fields[];
}

function recordsOf(font: BakedFont, face: string, pageFiles: string[]): Records {
  const { style, size, range, metrics } = font;
  const pixels = (ems: number) => Math.round(ems * size);
  const base = pixels(metrics.ascender);
  const advances = new Map(font.glyphs.map(({ codePoint, advance }) => [codePoint, advance]));
  // A pair's whole step is rounded once. Rounding its two parts would let a line drift twice as fast.
  const amountOf = (advance: number, kerning: number) => pixels(advance + kerning) - pixels(advance);
  const [{ width: scaleW, height: scaleH }] = font.pages;
  const look = { bold: 0, italic: 0, charset: '', unicode: 1, stretchH: 100, smooth: 1, aa: 1 };
  return {
    head: [
      ['info', { face, size, ...look, padding: '0,0,0,0', spacing: '0,0' }],
      ['common', { lineHeight: pixels(metrics.lineHeight), base, scaleW, scaleH, pages: pageFiles.length, packed: 0 }],
    ],
    pages: pageFiles.map((file, id) => ({ id, file })),
    chars: font.glyphs.map(({ codePoint, x, y, width, height, left, top, advance, page }) => ({
      ...{ id: codePoint, x, y, width, height },
      ...{ xoffset: left, yoffset: base - top, xadvance: pixels(advance), page, chnl: 15 },
      // Without this, PixiJS cuts the id to 16 bits.
      letter: codePoint > 0xffff ? String.fromCodePoint(codePoint) : undefined,
    })),
    kernings: font.kerning
      .map(({ first, second, advance }) => ({ first, second, amount: amountOf(advances.get(first) ?? 0, advance) }))
      .filter(({ amount }) => amount !== 0),
    field: style === 'bitmap' ? [] : [{ fieldType: style, distanceRange: range }],
  };
}

function formatFields(fields: Fields, format: (value: string | number, key: string) => string): string {
  let text = '';
  for (const key in fields) if (fields[key] !== undefined) text += ` ${key}=${format(fields[key], key)}`;
  return text;
}

const UNQUOTED = ['padding', 'spacing', 'fieldType'];

function textValue(value: string | number, key: string): string {
  if (typeof value === 'number' || UNQUOTED.includes(key)) return String(value);
  if (key === 'file' && /["=\p{Control}]/u.test(value)) {
    throw new KilnError(`BMFont's text form cannot name the file ${value}; rename the font, or set bmfont = "xml"`);
  }
  // PixiJS takes a name such as 04b03 for a number.
  const prefix = Number.isNaN(Number.parseFloat(value)) ? '' : key === 'file' ? './' : '_';
  return `"${prefix}${value.replace(/["=\p{Control}]/gu, ' ')}"`;
}

function writeText({ head, pages, chars, kernings, field }: Records): string[] {
  const line = (tag: string) => (fields: Fields) => tag + formatFields(fields, textValue);
  return [
    ...head.map(([tag, fields]) => line(tag)(fields)),
    ...pages.map(line('page')),
    `chars count=${chars.length}`,
    ...chars.map(line('char')),
    `kernings count=${kernings.length}`,
    ...kernings.map(line('kerning')),
    // Last, because readers that do not know it expect the other records in their fixed order.
    ...field.map(line('distanceField')),
  ];
}

const xmlValue = (value: string | number) => `"${markup(String(value).replace(/\p{Control}/gu, ' '))}"`;

function writeXml({ head, pages, chars, kernings, field }: Records): string[] {
  const element = (tag: string) => (fields: Fields) => `<${tag}${formatFields(fields, xmlValue)}/>`;
  const list = (tag: string, items: Fields[]) => [
    `<${tag}s count="${items.length}">`,
    ...items.map(element(tag)),
    `</${tag}s>`,
  ];
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<font>',
    ...head.map(([tag, fields]) => element(tag)(fields)),
    ...list('page', pages),
    ...field.map(element('distanceField')),
    ...list('char', chars),
    ...list('kerning', kernings),
    '</font>',
  ];
}

export function writeBmFont(font: BakedFont, face: string, pageFiles: string[], syntax: 'text' | 'xml'): string {
  return `${(syntax === 'xml' ? writeXml : writeText)(recordsOf(font, face, pageFiles)).join('\n')}\n`;
}
