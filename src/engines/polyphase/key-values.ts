import { readIfPresent } from '../../base/files.ts';
import { decodeText } from '../../base/text.ts';

/** A `.octp` or `Config.ini` as the engine needs it: its reader would take a BOM or a CR for part of a key or value. */
export function readCleanText(file: string): string | undefined {
  const bytes = readIfPresent(file);
  return bytes && decodeText(bytes, file).replace(/\r\n?/g, '\n');
}

/** The `key=value` lines of such a file. A missing file has none. */
export function readKeyValues(file: string): Map<string, string> {
  const lines = (readCleanText(file) ?? '').matchAll(/^([^=\n]+)=(.*)$/gm);
  return new Map([...lines].map(([, key, value]) => [key.trim(), value.trim()]));
}
