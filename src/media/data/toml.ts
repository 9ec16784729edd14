import { parse, TomlError } from 'smol-toml';
import { KilnError } from '../../base/errors.ts';

export function checkToml(text: string): void {
  try {
    parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split('\n')[0].replace('Invalid TOML document: ', '');
    throw new KilnError(`invalid TOML: ${cause}`, { line: error.line });
  }
}
