import { KilnError } from '../../../base/errors.ts';
import { parseAsciiFbx } from './ascii.ts';
import { isBinaryFbx, parseBinaryFbx } from './binary.ts';
import { childOf, childrenOf, type FbxRecord, type FbxValue, numbersOf } from './record.ts';

export type Properties = Map<string, { type: string; values: FbxValue[]; byUser: boolean }>;

export interface FbxObject {
  /** Such as `Model` or `Deformer`. */
  kind: string;
  /** Such as `LimbNode` or `Skin`. */
  subtype: string;
  name: string;
  record: FbxRecord;
  /** Its own, over the file's defaults for its kind. */
  properties: Properties;
  /** What is connected to it, or to one of its properties, in the file's order. */
  inputs: { object: FbxObject; property?: string }[];
}

export interface FbxDocument {
  version: number;
  /** Its inputs are the top-level nodes. */
  scene: FbxObject;
  objects: FbxObject[];
  settings: Properties;
  root: FbxRecord;
}

/** Parses a binary or text FBX into objects and their connections. */
export function readFbxDocument(bytes: Uint8Array): FbxDocument {
  const root = { name: '', values: [], children: isBinaryFbx(bytes) ? parseBinaryFbx(bytes) : parseAsciiFbx(bytes) };
  const version = numbersOf(childOf(root, 'FBXHeaderExtension'), 'FBXVersion')[0];
  const table = childOf(root, 'Objects');
  if (version < 6000) throw new KilnError(`FBX version ${version} is too old; export it as FBX 2011 or later`);
  if (!version) throw new KilnError('this is not an FBX file');
  if (!table || !childOf(root, 'Connections')) throw new KilnError('the FBX ends early');

  const defaults = new Map(
    childrenOf(childOf(root, 'Definitions'), 'ObjectType').map((type) => [
      type.values[0],
      propertiesOf(childOf(type, 'PropertyTemplate')),
    ]),
  );
  // Version 6 connects objects by name, and version 7 by number. Either is the record's first value.
  const scene: FbxObject = { kind: 'Scene', subtype: '', name: '', record: root, properties: new Map(), inputs: [] };
  const byId = new Map<FbxValue, FbxObject>([[version < 7000 ? 'Model::Scene' : 0, scene]]);
  const objects = table.children.map((record): FbxObject => {
    const [fullName = '', subtype = ''] = record.values.slice(version < 7000 ? 0 : 1).map(String);
    // A file has one set of attribute defaults, which may be a camera's or a light's.
    const inherited = record.name === 'NodeAttribute' && subtype !== 'Camera' ? [] : (defaults.get(record.name) ?? []);
    const properties = new Map([...inherited, ...propertiesOf(record)]);
    const object = { kind: record.name, subtype, name: fullName.replace(/^\w*::/, ''), record, properties, inputs: [] };
    if (!byId.has(record.values[0])) byId.set(record.values[0], object);
    return object;
  });
  for (const { values } of childOf(root, 'Connections')?.children ?? []) {
    const [type, from, to, property] = values;
    const object = byId.get(from);
    if (!object || (type !== 'OO' && type !== 'OP')) continue;
    byId.get(to)?.inputs.push({ object, property: type === 'OP' ? String(property) : undefined });
  }
  const settings = propertiesOf(childOf(root, 'GlobalSettings') ?? childOf(table, 'GlobalSettings'));
  return { version, scene, objects, settings, root };
}

function propertiesOf(record: FbxRecord | undefined): Properties {
  const modern = childOf(record, 'Properties70');
  const firstValue = modern ? 4 : 3;
  return new Map(
    (modern ?? childOf(record, 'Properties60'))?.children.map(({ values }) => [
      String(values[0]),
      {
        type: String(values[1]),
        values: values.slice(firstValue),
        byUser: String(values[firstValue - 1]).includes('U'),
      },
    ]),
  );
}

export function numberProperty(properties: Properties, name: string, fallback: number): number {
  const value = Number(properties.get(name)?.values[0]);
  return Number.isFinite(value) ? value : fallback;
}

export function vectorProperty(properties: Properties, name: string, fallback = 0): number[] {
  const values = properties.get(name)?.values ?? [];
  return [0, 1, 2].map((axis) => (Number.isFinite(values[axis]) ? (values[axis] as number) : fallback));
}

/** The objects of one kind that are connected to `object` itself, rather than to a property. */
export function inputsOf(object: FbxObject, kind: string, subtype?: string): FbxObject[] {
  return object.inputs
    .filter((input) => input.property === undefined && input.object.kind === kind)
    .map((input) => input.object)
    .filter((input) => subtype === undefined || input.subtype === subtype);
}
