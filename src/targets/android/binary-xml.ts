import { ByteWriter } from '../../base/bytes.ts';
import { chunk, stringPool, writeValue } from './chunks.ts';

const CHUNKS = { file: 0x0003, namespaceStart: 0x0100, namespaceEnd: 0x0101, start: 0x0102, end: 0x0103, ids: 0x0180 };
const NAMESPACE = 'http://schemas.android.com/apk/res/android';
const NONE = 0xffffffff;
const START_SIZE = 20;
const ATTRIBUTE_SIZE = 20;

/** Android knows its attributes by these numbers, and needs them in this order. */
const ATTRIBUTE_IDS = {
  theme: 0x01010000,
  label: 0x01010001,
  icon: 0x01010002,
  name: 0x01010003,
  debuggable: 0x0101000f,
  exported: 0x01010010,
  screenOrientation: 0x0101001e,
  configChanges: 0x0101001f,
  minSdkVersion: 0x0101020c,
  versionCode: 0x0101021b,
  versionName: 0x0101021c,
  targetSdkVersion: 0x01010270,
};
const ATTRIBUTES = [...Object.keys(ATTRIBUTE_IDS), 'package'] as (keyof XmlElement['attributes'])[];

type Value = string | number | boolean | { reference: number } | { flags: number };

export interface XmlElement {
  tag: string;
  attributes: Partial<Record<keyof typeof ATTRIBUTE_IDS | 'package', Value>>;
  children?: XmlElement[];
}

export function compileXml(root: XmlElement): Uint8Array {
  const strings: string[] = [...ATTRIBUTES];
  const indexOf = (text: string) => strings.push(text) - 1;
  const [prefix, namespace] = [indexOf('android'), indexOf(NAMESPACE)];
  const node = (type: number, body: ByteWriter) => chunk(type, new ByteWriter().u32(1).u32(NONE), body.finish());

  function writeAttribute(writer: ByteWriter, name: (typeof ATTRIBUTES)[number], value: Value): void {
    const text = typeof value === 'string' ? indexOf(value) : NONE;
    writer
      .u32(name === 'package' ? NONE : namespace)
      .u32(ATTRIBUTES.indexOf(name))
      .u32(text);
    if (typeof value === 'string') writeValue(writer, 'string', text);
    else if (typeof value === 'number') writeValue(writer, 'integer', value);
    else if (typeof value === 'boolean') writeValue(writer, 'boolean', value ? NONE : 0);
    else if ('flags' in value) writeValue(writer, 'flags', value.flags);
    else writeValue(writer, 'reference', value.reference);
  }

  function element({ tag, attributes, children = [] }: XmlElement): Uint8Array[] {
    const name = indexOf(tag);
    const present = ATTRIBUTES.filter((key) => attributes[key] !== undefined);
    const start = new ByteWriter().u32(NONE).u32(name).u16(START_SIZE).u16(ATTRIBUTE_SIZE).u16(present.length);
    start.zeros(6); // No id, class or style attribute.
    for (const key of present) writeAttribute(start, key, attributes[key] as Value);
    return [
      node(CHUNKS.start, start),
      ...children.flatMap(element),
      node(CHUNKS.end, new ByteWriter().u32(NONE).u32(name)),
    ];
  }

  const elements = element(root);
  const ids = new ByteWriter();
  for (const id of Object.values(ATTRIBUTE_IDS)) ids.u32(id);
  const scope = new ByteWriter().u32(prefix).u32(namespace);
  return chunk(
    CHUNKS.file,
    new ByteWriter(),
    stringPool(strings),
    chunk(CHUNKS.ids, new ByteWriter(), ids.finish()),
    node(CHUNKS.namespaceStart, scope),
    ...elements,
    node(CHUNKS.namespaceEnd, scope),
  );
}
