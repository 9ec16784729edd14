import { parse, stringify } from 'smol-toml';
import { sortedJson } from '../base/text.ts';
import type { Tables } from '../config/config.ts';
import { isTable } from '../config/toml.ts';

/** A key, or a table and a key. */
export type SettingPath = [string] | [string, string];

/** One header, one key with its value, or one line with neither. */
interface Statement {
  text: string;
  /** The header that it is, or stands under. */
  table: string[];
  /** The full path of what it sets. */
  path?: string[];
}

function tryParse(text: string): Tables | undefined {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

function firstPath(value: unknown): string[] {
  const [key] = isTable(value) ? Object.keys(value) : [];
  return key === undefined ? [] : [key, ...firstPath((value as Tables)[key])];
}

/** The parser keeps no positions, so each piece is found as the shortest text that parses. */
function shortest(text: string, mark: string, complete: (start: string) => string): number {
  let at = text.indexOf(mark);
  while (at >= 0 && !tryParse(complete(text.slice(0, at)))) at = text.indexOf(mark, at + 1);
  return at < 0 ? text.length : at;
}

const endOfKey = (text: string) => shortest(text, '=', (start) => `${start}= 0`);
const startOfComment = (text: string) => shortest(text, '#', (start) => start);

function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  let table: string[] = [];
  for (let rest = text; rest !== '';) {
    const piece = rest.slice(
      0,
      shortest(rest, '\n', (start) => start),
    );
    rest = rest.slice(piece.length + 1);
    if (/^\s*(#|$)/.test(piece)) statements.push({ text: piece, table });
    else if (/^\s*\[/.test(piece)) {
      table = firstPath(parse(piece));
      statements.push({ text: piece, table, path: table });
    } else {
      const path = [...table, ...firstPath(parse(`${piece.slice(0, endOfKey(piece))}= 0`))];
      statements.push({ text: piece, table, path });
    }
  }
  return statements;
}

const keyText = (key: string) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key));

function valueText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(valueText).join(', ')}]`;
  if (!isTable(value)) return stringify({ value }).slice('value = '.length).trim();
  const pairs = Object.entries(value).map(([key, item]) => `${keyText(key)} = ${valueText(item)}`);
  return `{ ${pairs.join(', ')} }`;
}

const startsWith = (path: string[] | undefined, start: string[]) => start.every((key, at) => path?.[at] === key);
const isHeader = ({ path, table }: Statement) => path === table;

/** Sets or removes one path, and leaves every other line as it is. */
function editLines(statements: Statement[], path: string[], value: unknown): string[] {
  const found = statements.find(
    (one) => !isHeader(one) && one.path?.length === path.length && startsWith(one.path, path),
  );
  if (found && value !== undefined) {
    const code = found.text.slice(0, startOfComment(found.text)).trimEnd();
    const text = `${code.slice(0, endOfKey(code))}= ${valueText(value)}${found.text.slice(code.length)}`;
    return statements.map((one) => (one === found ? text : one.text));
  }
  const kept = statements.filter((one) => !startsWith(one.path, path));
  const lines = kept.map(({ text }) => text);
  if (value === undefined) return lines;

  const line = (keys: string[]) => `${keys.map(keyText).join('.')} = ${valueText(value)}`;
  const inTable = kept.findLastIndex((one) => one.path && one.table.length === 1 && one.table[0] === path[0]);
  if (path.length === 2 && inTable >= 0) return lines.toSpliced(inTable + 1, 0, line(path.slice(1)));
  const lastFlat = kept.findLastIndex((one) => one.path && one.table.length === 0);
  const withNoFlat = kept.some(isHeader) ? 0 : kept.length;
  return lines.toSpliced(lastFlat >= 0 ? lastFlat + 1 : withNoFlat, 0, line(path));
}

/** TOML text with one setting changed, or with `undefined` removed. Comments, order and line endings stay. */
export function editToml(text: string, path: SettingPath, value: unknown): string {
  const plain = text.replaceAll('\r\n', '\n');
  const wanted: Tables = parse(plain);
  const [first, second] = path;
  const table = second === undefined ? undefined : { ...(wanted[first] as Tables), [second]: value };
  const isEmptied = table !== undefined && Object.values(table).every((item) => item === undefined);
  wanted[first] = isEmptied ? undefined : (table ?? value);

  const statements = statementsOf(plain);
  let lines = editLines(statements, isEmptied ? [first] : path, value);
  // A table that is written on one line has to be written again whole.
  if (sortedJson(tryParse(lines.join('\n'))) !== sortedJson(wanted)) {
    lines = editLines(statements, [first], JSON.parse(JSON.stringify(wanted[first])));
  }
  return lines
    .map((line) => `${line}\n`)
    .join('')
    .replaceAll('\n', text.includes('\r\n') ? '\r\n' : '\n');
}
