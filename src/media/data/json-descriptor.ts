import { KilnError } from '../../base/errors.ts';
import { type Descriptor, type Reference, replaceSpans, type Span } from './descriptor.ts';
import { type JsonPath, scanJson } from './json.ts';

type Node = Record<string, unknown>;
type Found = Reference & { path: JsonPath };

/** Every reference lies under one of these keys. Most JSON has none, and need not be parsed to rule it out. */
export const DESCRIPTOR_KEYS = /"(image|normalMap|related_multi_packs|pages|source|template|fileName|properties)"\s*:/;

const MAX_DEPTH = 200;
/** The keys under which Tiled nests the things that name files. */
const TILED_PARTS = [
  'layers',
  'tilesets',
  'tileset',
  'tiles',
  'objects',
  'object',
  'objectgroup',
  'properties',
  'maps',
];

const isNode = (value: unknown): value is Node => typeof value === 'object' && value !== null;

/** The strings at a path, in which `*` stands for every index. */
function select(value: unknown, pattern: string[], kind: Reference['kind'], path: JsonPath = []): Found[] {
  const key = pattern[path.length];
  if (key === undefined) return typeof value === 'string' ? [{ target: value, kind, path }] : [];
  if (key !== '*') return isNode(value) ? select(value[key], pattern, kind, [...path, key]) : [];
  return Array.isArray(value) ? value.flatMap((item, index) => select(item, pattern, kind, [...path, index])) : [];
}

function tiledReferences(node: unknown, path: JsonPath): Found[] {
  if (!isNode(node)) return [];
  if (path.length > MAX_DEPTH) throw new KilnError(`the map nests more than ${MAX_DEPTH} deep`);
  if (Array.isArray(node)) return node.flatMap((item, index) => tiledReferences(item, [...path, index]));
  const own = (key: string, kind: Reference['kind']): Found[] =>
    typeof node[key] === 'string' ? [{ target: node[key], kind, path: [...path, key] }] : [];
  if (path.includes('properties'))
    return node.type === 'file' && path.at(-1) !== 'properties' ? own('value', 'link') : [];
  // Before Tiled 1.2, `tiles` was an object keyed by tile number.
  const children = path.at(-1) === 'tiles' ? Object.keys(node) : TILED_PARTS;
  return [
    ...own('image', 'sheet'),
    ...['source', 'template', 'fileName'].flatMap((key) => own(key, 'part')),
    ...children.flatMap((key) => tiledReferences(node[key], [...path, key])),
  ];
}

function isTiled(root: Node): boolean {
  return (
    'tiledversion' in root ||
    ('tilewidth' in root && ('tilesets' in root || 'tiles' in root || 'image' in root)) ||
    (root.type === 'template' && 'object' in root) ||
    (root.type === 'world' && 'maps' in root)
  );
}

function identify(root: Node): (Pick<Descriptor, 'format' | 'pixels'> & { found: Found[] }) | undefined {
  if (isTiled(root)) return { format: 'tiled', found: tiledReferences(root, []) };
  if ('chars' in root && 'pages' in root) {
    const found = [...select(root, ['pages', '*'], 'sheet'), ...select(root, ['pages', '*', 'file'], 'sheet')];
    return { format: 'bmfont', found, pixels: 'distanceField' in root ? 'data' : undefined };
  }
  const sheetAt = (node: unknown, ...path: JsonPath) =>
    ['image', 'normalMap'].flatMap((key) =>
      select(node, [key], 'sheet').map((found) => ({ ...found, path: [...path, key] })),
    );
  if ('frames' in root && isNode(root.meta)) {
    const others = select(root, ['meta', 'related_multi_packs', '*'], 'link');
    return { format: 'spritesheet', found: [...sheetAt(root.meta, 'meta'), ...others] };
  }
  if (Array.isArray(root.textures) && root.textures.some((page) => isNode(page) && 'frames' in page)) {
    return { format: 'spritesheet', found: root.textures.flatMap((page, index) => sheetAt(page, 'textures', index)) };
  }
}

/** Recognises Tiled's JSON formats, BMFont as JSON, and TexturePacker's and Aseprite's sheets. `root` is `text` parsed. */
export function readJsonDescriptor(text: string, root: unknown): Descriptor | undefined {
  const identity = isNode(root) ? identify(root) : undefined;
  if (!identity) return undefined;
  const { format, pixels, found } = identity;
  return {
    format,
    pixels,
    references: found,
    rewrite(targets) {
      const indexByPath = new Map(found.map(({ path }, index) => [JSON.stringify(path), index]));
      const spans: (Reference & Span & { index: number })[] = [];
      scanJson(text, (path, start, end) => {
        const index = path.length > MAX_DEPTH + 1 ? undefined : indexByPath.get(JSON.stringify(path));
        if (index !== undefined) spans.push({ ...found[index], index, start, end });
      });
      const inTextOrder = spans.map(({ index }) => targets[index]);
      return replaceSpans(text, spans, inTextOrder, JSON.stringify);
    },
  };
}
