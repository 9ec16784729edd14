import * as v from 'valibot';
import { didYouMean } from '../base/text.ts';
import type { Settings } from '../plugin/plugin.ts';
import { type Document, errorAt, isTable, type KeyPath } from './toml.ts';

/** The parts of any valibot schema that checking looks into. */
interface Shape {
  type?: string;
  entries?: Record<string, Shape>;
  wrapped?: Shape;
  item?: Shape;
  value?: Shape;
  options?: unknown[];
}

export const label = (path: KeyPath) => path.filter((key) => typeof key === 'string').join('.');

export function unknownKey(document: Document, path: KeyPath, known: string[]): Error {
  return errorAt(document, path, `unknown key "${label(path)}"${didYouMean(String(path.at(-1)), known)}`);
}

export function expectTable(document: Document, path: KeyPath, value: unknown): Settings {
  if (!isTable(value)) throw errorAt(document, path, `"${label(path)}" must be a table`);
  return value;
}

const takes = (shape: Shape, kind: RegExp): boolean =>
  kind.test(shape.type ?? '') || !!shape.options?.some((option) => isTable(option) && takes(option, kind));

/** Valibot drops keys that it does not know, and takes a list for a table. A slip must not pass so quietly. */
function refuseUnknownKeys(document: Document, path: KeyPath, shape: Shape, value: unknown): void {
  if (shape.wrapped) refuseUnknownKeys(document, path, shape.wrapped, value);
  else if (shape.item && Array.isArray(value)) {
    for (const [index, item] of value.entries()) refuseUnknownKeys(document, [...path, index], shape.item, item);
  } else if (Array.isArray(value)) {
    if (takes(shape, /object|record/) && !takes(shape, /array|tuple/))
      throw errorAt(document, path, `${label(path)}: expected a table, { key = value }, not a list`);
  } else if (isTable(value)) {
    const entries = shape.type === 'object' || shape.type === 'strict_object' ? shape.entries : undefined;
    for (const [key, item] of Object.entries(value)) {
      if (entries && !Object.hasOwn(entries, key)) throw unknownKey(document, [...path, key], Object.keys(entries));
      const inner = entries?.[key] ?? shape.value;
      if (inner) refuseUnknownKeys(document, [...path, key], inner, item);
    }
  }
}

const TOML_WORDS: Record<string, string> = { Array: 'a [list]', Object: 'a {table}' };

/** Quoted text is the user's own, and stays. */
const inTomlWords = (text: string) => text.replace(/"[^"]*"|\b(Array|Object)\b/g, (word) => TOML_WORDS[word] ?? word);

export function describeIssue(issue: v.BaseIssue<unknown>): string {
  const inner = issue.issues?.find(({ path }) => path);
  if (inner) return describeIssue(inner);
  if (!issue.message.startsWith('Invalid ') || !issue.expected) return issue.message;
  if (issue.input === undefined) return 'a value is needed';
  const choices = [...new Set(issue.expected.match(/(?<=[(| ]"|^")[^"]+(?=")/g))];
  const hint = typeof issue.input === 'string' ? didYouMean(issue.input, choices) : '';
  return `expected ${inTomlWords(issue.expected.replace(/^\((.*)\)$/, '$1'))}, not ${inTomlWords(issue.received)}${hint}`;
}

/** Checks the keys that one table sets. Rules that span keys wait until all layers are merged. */
export function checkEntries(document: Document, path: KeyPath, entries: v.ObjectEntries, value: unknown): Settings {
  const table = expectTable(document, path, value);
  refuseUnknownKeys(document, path, { type: 'object', entries } as Shape, table);
  for (const [key, item] of Object.entries(table)) {
    const [issue] = v.safeParse(entries[key], item).issues ?? [];
    if (!issue) continue;
    const inner = [...path, key, ...(issue.path ?? []).map((step) => step.key as string | number)];
    throw errorAt(document, inner, `${label(inner)}: ${describeIssue(issue)}`);
  }
  return table;
}
