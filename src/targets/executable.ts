import { KilnError } from '../base/errors.ts';
import { readContent } from './files.ts';
import type { Content } from './target.ts';

export type System = 'linux' | 'windows' | 'macos';

export const HOST: System =
  process.platform === 'win32' ? 'windows' : process.platform === 'darwin' ? 'macos' : 'linux';

const MACH_O = ['cffaedfe', 'cafebabe'];
const PE_OFFSET_FIELD = 0x3c;

/** Which system a program is for, by its header. */
export function systemOf(bytes: Buffer): System | undefined {
  if (bytes.length < PE_OFFSET_FIELD + 4) return undefined;
  if (bytes.toString('latin1', 0, 4) === '\x7fELF') return 'linux';
  if (MACH_O.includes(bytes.toString('hex', 0, 4))) return 'macos';
  const header = bytes.readUInt32LE(PE_OFFSET_FIELD);
  const isPe = bytes.toString('latin1', 0, 2) === 'MZ' && bytes.toString('latin1', header, header + 4) === 'PE\0\0';
  return isPe ? 'windows' : undefined;
}

/** Throws unless `content` is a program for `system`. */
export function checkExecutable(name: string, content: Content, system: System): void {
  const found = systemOf(readContent(content));
  if (found === system) return;
  const what = found ? `a ${found} program, not a ${system} one; check the compiler` : `not a ${system} program`;
  throw new KilnError(`the build made a file that is ${what}`, { file: name });
}
