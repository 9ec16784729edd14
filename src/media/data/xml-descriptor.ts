import { markup } from '../../base/template.ts';
import { type Descriptor, type Reference, replaceSpans, type Span } from './descriptor.ts';

type Attributes = Map<string, Span & { value: string }>;

const FORMATS = new Map<string, Descriptor['format']>([
  ['map', 'tiled'],
  ['tileset', 'tiled'],
  ['template', 'tiled'],
  ['font', 'bmfont'],
  ['TextureAtlas', 'spritesheet'],
]);

/** Format, element and attribute. */
const REFERENCES: [Descriptor['format'], string, string, Reference['kind']][] = [
  ['tiled', 'image', 'source', 'sheet'],
  ['tiled', 'tileset', 'source', 'part'],
  ['tiled', 'object', 'template', 'part'],
  ['tiled', 'property', 'value', 'link'],
  ['bmfont', 'page', 'file', 'sheet'],
  ['spritesheet', 'TextureAtlas', 'imagePath', 'sheet'],
];

/** A comment or CDATA section to skip, or else the name of a start tag. */
const MARKUP = /<!--[\s\S]*?(?:-->|$)|<!\[CDATA\[[\s\S]*?(?:\]\]>|$)|<([A-Za-z_][\w.:-]*)/g;
const ATTRIBUTE = /\s+([\w.:-]+)\s*=\s*(?:"([^"<]*)"|'([^'<]*)')/y;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

const decodeEntities = (value: string) =>
  value.replace(/&(?:(amp|lt|gt|quot|apos)|#(\d{1,6}|x[\da-fA-F]{1,5}));/g, (_, name, code) =>
    name ? ENTITIES[name] : String.fromCodePoint(Number(`0${code}`)),
  );

function readAttributes(text: string, from: number): Attributes {
  const attributes: Attributes = new Map();
  ATTRIBUTE.lastIndex = from;
  for (let match = ATTRIBUTE.exec(text); match; match = ATTRIBUTE.exec(text)) {
    const raw = match[2] ?? match[3];
    const end = ATTRIBUTE.lastIndex - 1;
    attributes.set(match[1], { value: decodeEntities(raw), start: end - raw.length, end });
  }
  return attributes;
}

/** Which descriptor a document is, going by its root element. */
export function xmlFormat(text: string): Descriptor['format'] | undefined {
  if (!/^\W*</.test(text)) return undefined;
  for (const [, element] of text.matchAll(MARKUP)) if (element) return FORMATS.get(element);
}

/** Reads Tiled's TMX, TSX and TX, BMFont as XML, or a Starling (Sparrow) sheet. */
export function readXmlDescriptor(text: string, format: Descriptor['format']): Descriptor {
  const references: (Reference & Span)[] = [];
  for (const { 0: tag, 1: element, index } of text.matchAll(MARKUP)) {
    const rule = REFERENCES.find((rule) => rule[1] === element && rule[0] === format);
    if (!rule) continue;
    const [, , attribute, kind] = rule;
    const attributes = readAttributes(text, index + tag.length);
    const found = attributes.get(attribute);
    if (!found || (element === 'property' && attributes.get('type')?.value !== 'file')) continue;
    references.push({ target: found.value, kind, start: found.start, end: found.end });
  }
  return {
    format,
    references,
    pixels: text.includes('<distanceField') ? 'data' : undefined,
    rewrite: (targets) => replaceSpans(text, references, targets, markup),
  };
}
