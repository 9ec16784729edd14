import { join } from 'node:path';
import { KilnError } from '../../base/errors.ts';
import { readIfPresent } from '../../base/files.ts';
import { decodeText } from '../../base/text.ts';

/** A string, a comment, a word, or any other character but a space. */
const TOKEN = /"""[\s\S]*?"""|'''[\s\S]*?'''|"[^"\n]*"|'[^'\n]*'|#.*|\w+|\S|\n/g;
const DEPTH_CHANGE: Record<string, number> = { '[': 1, '(': 1, '{': 1, ']': -1, ')': -1, '}': -1 };

function statementsOf(source: string): string[][] {
  const statements: string[][] = [[]];
  let depth = 0;
  for (const [token] of source.matchAll(TOKEN)) {
    if (Object.hasOwn(DEPTH_CHANGE, token)) depth += DEPTH_CHANGE[token];
    if (token === '\n' && depth === 0) statements.push([]);
    else if (token !== '\n' && token[0] !== '#') statements[statements.length - 1].push(token);
  }
  return statements;
}

/**
 * The lists of these names in a `requirements.py`, joined. It is read rather than run, so that staging needs no Python:
 * a list is made of strings and of earlier lists. One that is not there is empty.
 */
export function parseRequirements(source: string, names: string[], file: string): string[] {
  const lists = new Map<string, Set<string> | undefined>();
  for (const [name, ...rest] of statementsOf(source)) {
    const extended = rest[0] === '+';
    const parts = (extended ? [name, ...rest.slice(2)] : rest.slice(rest.indexOf('=') + 1))
      .filter((token) => !/^[[\]()+,*]$/.test(token))
      .map((token) => (/^["']./.test(token) ? new Set([token.slice(1, -1)]) : lists.get(token)));
    const isPlain = rest.includes('=') && parts.every((part) => part !== undefined);
    lists.set(name, isPlain ? new Set(parts.flatMap((part) => [...part])) : undefined);
  }
  return names.flatMap((name) => {
    const list = lists.has(name) ? lists.get(name) : [];
    if (!list) throw new KilnError(`${name} must be a plain list of strings`, { file });
    return [...list].filter(Boolean);
  });
}

/** What the engine needs on a platform: `GLOBAL`, `LINUX`, `WINDOWS`, `DARWIN` or `ANDROID`. */
export function engineRequirements(engine: string | undefined, names: string[]): string[] {
  const file = engine && join(engine, 'requirements.py');
  const bytes = file && readIfPresent(file);
  return bytes ? parseRequirements(decodeText(bytes, file), names, file) : [];
}

export const isFbusl = (requirement: string): boolean => /^fbusl(?![\w.-])/i.test(requirement);
