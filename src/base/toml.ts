import { parse, TomlError } from 'smol-toml';
import { KilnError } from './errors.ts';

/** A syntax error gives its line. */
export function parseToml(text: string, file?: string, options?: Parameters<typeof parse>[1]): Record<string, unknown> {
  try {
    return parse(text, options);
  } catch (cause) {
    if (!(cause instanceof TomlError)) throw cause;
    const reason = cause.message.split('\n')[0].replace('Invalid TOML document: ', '');
    const hint = /escape/.test(reason) ? "; write paths with / or in 'single quotes'" : '';
    throw new KilnError(`invalid TOML: ${reason}${hint}`, { file, line: cause.line, cause });
  }
}
