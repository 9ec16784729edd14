import { readFileSync } from 'node:fs';
import { packageFile } from './package-file.ts';

/** Text for an HTML or XML element or a quoted attribute. */
export function markup(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A JavaScript literal that is also safe inside a `<script>` element. */
export function javascript(value: unknown): string {
  return JSON.stringify(value).replaceAll('<', '\\u003c');
}

/** A Python literal. */
export function python(value: unknown): string {
  if (value === null || value === undefined) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (Array.isArray(value)) return `[${value.map(python).join(', ')}]`;
  if (typeof value !== 'object') return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, item]) => `${python(key)}: ${python(item)}`)}}`;
}

/** A C string literal of UTF-8 bytes. Octal escapes end by themselves, and an escaped `?` starts no trigraph. */
export function c(text: string): string {
  const bytes = Buffer.from(text).toString('latin1');
  return `"${bytes.replace(/[^ -~]|["\\?]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`)}"`;
}

/**
 * Fills a file from templates/. `__NAME__` takes `values.NAME`, which the caller has escaped for the file's language.
 * Values are not searched for further placeholders.
 */
export function fillTemplate(name: string, values: Record<string, string | number> = {}): string {
  const template = readFileSync(packageFile(`templates/${name}`), 'utf8');
  return template.replace(/__([A-Z]+(?:_[A-Z]+)*)__/g, (placeholder, key) => String(values[key] ?? placeholder));
}
