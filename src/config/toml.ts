import { parse } from 'smol-toml';
import { KilnError } from '../base/errors.ts';
import { decodeText } from '../base/text.ts';
import { parseToml } from '../base/toml.ts';
import type { Tables } from './config.ts';

export type KeyPath = (string | number)[];

/** Tables and the file they came from, for errors that name a line. */
export interface Document {
  file: string;
  tables: Tables;
  /** Absent when the tables were not written as TOML. */
  text?: string;
  /** Only an engine's own project file has these. Its old tool passed over unknown tables, so they are no error. */
  warnings?: string[];
}

export function isTable(value: unknown): value is Tables {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export function parseDocument(bytes: Uint8Array, file: string): Document {
  const text = decodeText(bytes, file);
  return { file, text, tables: parseToml(text, file) };
}

/** The parser keeps no positions, so this finds the shortest start of the text that defines the key. */
function lineOf(text: string, path: KeyPath): number | undefined {
  const lines = text.split(/\r?\n/);
  let statementStart = 1;
  for (let count = 1; count <= lines.length; count++) {
    try {
      const tables: unknown = parse(lines.slice(0, count).join('\n'));
      if (path.reduce((value, key) => (value as Tables | undefined)?.[key], tables) !== undefined)
        return statementStart;
      statementStart = count + 1;
    } catch {
      // The text was cut inside a value that spans lines.
    }
  }
  return path.length > 1 ? lineOf(text, path.slice(0, -1)) : undefined;
}

export function errorAt(document: Document, path: KeyPath, message: string): KilnError {
  const line = document.text === undefined ? undefined : lineOf(document.text, path);
  return new KilnError(message, { file: document.file, line });
}
