import { KilnError } from '../../../base/errors.ts';
import { decodeText } from '../../../base/text.ts';
import { gather, WIDTHS } from '../../../media/mesh/accessor.ts';
import { type Attributes, addGeometry } from '../../../media/mesh/geometry.ts';
import { Mode } from '../../../media/mesh/gltf/schema.ts';
import { emptyModel, type Model } from '../../../media/mesh/model.ts';

const SEMANTICS = {
  VERTEX: { name: 'POSITION', type: 'VEC3' },
  NORMAL: { name: 'NORMAL', type: 'VEC3' },
  TEXCOORD: { name: 'TEXCOORD_0', type: 'VEC2' },
} as const;

const unreadable = () => new KilnError('Kiln cannot read this shape; start the editor once, so that it imports it');

/** What follows the first `<tag` up to its end tag. */
function element(xml: string, tag: string): string | undefined {
  const start = xml.indexOf(`<${tag}`);
  const end = xml.indexOf(`</${tag.split(/[ >]/)[0]}>`, start);
  return start < 0 || end < 0 ? undefined : xml.slice(start, end);
}

function numbersIn(text: string | undefined): number[] {
  const numbers = text
    ?.slice(text.indexOf('>') + 1)
    .trim()
    .split(/\s+/)
    .map(Number);
  if (!numbers?.every(Number.isFinite)) throw unreadable();
  return numbers;
}

const attribute = (tag: string, name: string) => new RegExp(`\\b${name}="#?([^"]*)"`).exec(tag)?.[1] ?? '';

/**
 * The engine's cube, sphere and other shapes, which come as Collada files until its editor has imported them.
 * Each is one mesh of polygons. This reads no more of the format than that.
 */
export function readEngineShape(bytes: Uint8Array): Model {
  const xml = decodeText(bytes);
  const faces = element(xml, 'triangles') ?? element(xml, 'polylist') ?? '';
  const inputs = faces.match(/<input [^<>]*>/g) ?? [];
  const stride = inputs.reduce((most, input) => Math.max(most, Number(attribute(input, 'offset')) + 1), 1);
  const references = numbersIn(element(faces, 'p>'));
  const corners = references.length / stride;
  if (!Number.isInteger(corners)) throw unreadable();

  const attributes: Attributes = {};
  for (const [semantic, { name, type }] of Object.entries(SEMANTICS)) {
    const input = inputs.find((tag) => attribute(tag, 'semantic') === semantic);
    if (!input) continue;
    const source = attribute(semantic === 'VERTEX' ? (element(xml, 'vertices') ?? '') : input, 'source');
    const array = Float32Array.from(numbersIn(element(element(xml, `source id="${source}"`) ?? '', 'float_array')));
    // Collada's V points up.
    if (semantic === 'TEXCOORD') for (let at = 1; at < array.length; at += 2) array[at] = 1 - array[at];
    const offset = Number(attribute(input, 'offset'));
    const order = Uint32Array.from({ length: corners }, (_, corner) => references[corner * stride + offset]);
    if (order.some((index) => (index + 1) * WIDTHS[type] > array.length)) throw unreadable();
    attributes[name] = gather({ array, type }, order);
  }

  const sides = faces.startsWith('<polylist')
    ? numbersIn(element(faces, 'vcount'))
    : Array(Math.floor(corners / 3)).fill(3);
  const indices: number[] = [];
  let first = 0;
  for (const count of sides) {
    if (!attributes.POSITION || !Number.isInteger(count) || count < 3 || first + count > corners) throw unreadable();
    for (let corner = first + 2; corner < first + count; corner++) indices.push(first, corner - 1, corner);
    first += count;
  }
  if (indices.length === 0) throw unreadable();
  const model = emptyModel();
  const primitive = addGeometry(model, {
    mode: Mode.triangles,
    indices: Uint32Array.from(indices),
    attributes,
    targets: [],
  });
  model.json = { ...model.json, meshes: [{ primitives: [primitive] }], nodes: [{ mesh: 0 }] };
  return model;
}
