import type { Configurable } from '../config/settings.ts';
import type { Json } from '../plugin/manifest.ts';
import type { Field } from './protocol.ts';

/** The parts of a valibot schema that choose its control. */
interface Shape {
  type: string;
  wrapped?: Shape;
  options?: unknown[];
  pipe?: Shape[];
}

/** Keys that are the project's, or another asset's to request: one asset cannot usefully set them. */
const PROJECT_KEYS: Record<string, string[]> = {
  atlas: ['folders', 'exclude'],
  audio: ['sprites'],
  texture: ['reader'],
};
/** The only keys that a group's plugin reads from a member, for plugins where that is not all of them. */
const MEMBER_KEYS: Record<string, string[]> = { atlas: ['trim', 'pivot', 'borders'], audio: ['mono', 'loudness'] };
/** Forge's keys for programs that Kiln has no need of. They are accepted, and do nothing. */
const IDLE_KEY = /^(basisu|astcenc|tool)_path$/;
const KINDS: Record<string, Field['kind']> = { boolean: 'switch', number: 'number', string: 'text' };

function controlOf(shape: Shape): Pick<Field, 'kind' | 'choices'> {
  if (shape.wrapped) return controlOf(shape.wrapped);
  const parts = [shape, ...(shape.pipe ?? []), ...(shape.type === 'union' ? (shape.options as Shape[]) : [])];
  const list = parts.find(({ type }) => type === 'picklist');
  const takesMore = shape.type === 'union' && parts.some(({ type }) => type in KINDS);
  return list && !takesMore
    ? { kind: 'choice', choices: list.options as Json[] }
    : { kind: KINDS[shape.type] ?? 'json' };
}

/** The controls for a plugin's settings, from its schema. */
export function fieldsOf({ name, settings, configOnly }: Configurable, isMember: boolean): Field[] {
  const isShown = (key: string) =>
    !configOnly &&
    !IDLE_KEY.test(key) &&
    !PROJECT_KEYS[name]?.includes(key) &&
    (!isMember || (MEMBER_KEYS[name]?.includes(key) ?? true));
  return Object.entries(settings?.entries ?? {})
    .filter(([key]) => isShown(key))
    .map(([key, schema]) => ({ key, ...controlOf(schema as Shape) }));
}
