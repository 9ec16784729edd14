import { KilnError } from '../../base/errors.ts';
import { decodeText } from '../../base/text.ts';

/** The keys and indices that lead from a document's root to a value. */
export type JsonPath = (string | number)[];

const SPACE = /[ \t\r\n]*/y;
const LITERAL = /true|false|null|-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?/y;
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids them in strings
const PLAIN_CHARACTERS = /[^"\\\x00-\x1f]*/y;
const ESCAPE = /\\(["\\/bfnrt]|u[\da-fA-F]{4})/y;

const UTF16_MARKS: Record<number, string> = { 65534: 'utf-16le', 65279: 'utf-16be' };

/** Adobe Animate exports its sprite sheets' JSON as UTF-16, and says so with a byte-order mark. */
export function decodeJson(bytes: Uint8Array): string {
  const encoding = UTF16_MARKS[(bytes[0] << 8) | bytes[1]];
  if (!encoding) return decodeText(bytes);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new KilnError('the UTF-16 text is damaged or cut short', { cause });
  }
}

/** Walks JSON text, telling where each string value lies, quotes included. A syntax error gives its line. */
export function scanJson(text: string, visit?: (path: JsonPath, start: number, end: number) => void): void {
  const path: JsonPath = [];
  let at = 0;

  const match = (pattern: RegExp) => {
    pattern.lastIndex = at;
    const found = pattern.test(text);
    if (found) at = pattern.lastIndex;
    return found;
  };
  const take = (character: string) => match(SPACE) && text[at] === character && ++at > 0;
  const fail = (expected: string): never => {
    const found = at < text.length ? JSON.stringify(text[at]) : 'the end of the file';
    const line = text.slice(0, at).split(/\r\n?|\n/).length;
    throw new KilnError(`invalid JSON: expected ${expected}, but found ${found}`, { line });
  };
  /** Reads on from an opening quote, and returns where that was. */
  const finishString = () => {
    const start = at - 1;
    while (match(PLAIN_CHARACTERS) && text[at] !== '"') if (!match(ESCAPE)) fail('a closing quote or a valid escape');
    at++;
    return start;
  };
  const readKey = (): string => {
    if (!take('"')) fail('a key in double quotes');
    const key = JSON.parse(text.slice(finishString(), at));
    return take(':') ? key : fail('":"');
  };
  /** Reads a whole value, or enters an array or object and stops before its first value. */
  const entersValue = () => {
    if (take('{')) return !take('}') && path.push(readKey()) > 0;
    if (take('[')) return !take(']') && path.push(0) > 0;
    if (take('"')) {
      const start = finishString();
      visit?.(path, start, at);
    } else if (!match(LITERAL)) fail('a value');
    return false;
  };

  do {
    if (entersValue()) continue;
    for (let key = path.pop(); key !== undefined; key = path.pop()) {
      if (take(',')) {
        path.push(typeof key === 'number' ? key + 1 : readKey());
        break;
      }
      const closer = typeof key === 'number' ? ']' : '}';
      if (!take(closer)) fail(`"," or "${closer}"`);
    }
  } while (path.length > 0);
  if (match(SPACE) && at < text.length) fail('nothing more');
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // Node's own message has no line, and differs between versions.
    scanJson(text);
    throw error;
  }
}

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const BLANK = 0x20;

/** Removes the white space between the tokens of valid JSON. Numbers, escapes and key order stay as written. */
export function minifyJson(text: string): Uint8Array {
  const bytes = new TextEncoder().encode(text);
  let length = 0;
  let inString = false;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) inString = !inString;
    if (inString || byte > BLANK) bytes[length++] = byte;
    if (byte === BACKSLASH) bytes[length++] = bytes[++at];
  }
  return bytes.subarray(0, length);
}
