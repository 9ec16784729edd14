import { KilnError } from './errors.ts';

/** UTF-8 text, less any byte-order mark. Other encodings are refused rather than garbled. */
export function decodeText(bytes: Uint8Array, file?: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new KilnError('the file is not UTF-8 text; save it as UTF-8', { file, cause });
  }
}

/** Orders by UTF-16 code unit, which is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

const isObject = (value: unknown) => typeof value === 'object';

/** `JSON.stringify` with sorted keys, so equal values give equal text. */
export function sortedJson(value: unknown): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'null';
  if (Array.isArray(value))
    return value.some(isObject) ? `[${value.map(sortedJson).join(',')}]` : JSON.stringify(value);
  if ('toJSON' in value) return JSON.stringify(value);
  const record = value as Record<string, unknown>;
  let fields = '';
  for (const key of Object.keys(record).sort()) {
    if (record[key] !== undefined) fields += `${fields && ','}${JSON.stringify(key)}:${sortedJson(record[key])}`;
  }
  return `{${fields}}`;
}

export function formatBytes(count: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, Math.abs(count))) / 3));
  return power === 0 ? `${count} B` : `${(count / 1000 ** power).toFixed(1)} ${' kMGT'[power]}B`;
}

function editDistance(a: string, b: string): number {
  const row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i++) {
    let diagonal = row[0]++;
    for (let j = 1; j <= b.length; j++) {
      const replaced = diagonal + (a[i - 1] === b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = Math.min(replaced, row[j] + 1, row[j - 1] + 1);
    }
  }
  return row[b.length];
}

/** ` (did you mean "x"?)` for the nearest candidate within `limit` edits, or an empty string. */
export function didYouMean(word: string, candidates: Iterable<string>, limit = Number.POSITIVE_INFINITY): string {
  let nearest: string | undefined;
  let distance = limit + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= distance) continue;
    const edits = editDistance(word.toLowerCase(), candidate.toLowerCase());
    if (edits < distance) [nearest, distance] = [candidate, edits];
  }
  return nearest === undefined ? '' : ` (did you mean "${nearest}"?)`;
}

/** Suggests a name that is close to `word`, or else lists them all. */
export function nearestOrAll(word: string, names: readonly string[]): string {
  return didYouMean(word, names, 2) || `; choose from ${names.join(', ')}`;
}
