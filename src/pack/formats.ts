import { basename } from 'node:path';
import { KilnError, UsageError } from '../base/errors.ts';
import { splitPath } from '../base/paths.ts';
import { contentPak } from './content-pak.ts';
import { fbap } from './fbap.ts';
import type { InputFile } from './file.ts';
import { forgepak } from './forgepak.ts';
import type { PackFormat } from './format.ts';
import { kpak } from './kpak.ts';
import { zip } from './zip.ts';

const FORMATS: PackFormat[] = [kpak, forgepak, fbap, zip, contentPak];
const SIGNATURE_SIZE = 8;

const extensions = () => [...new Set(FORMATS.map(({ extension }) => extension))].join(', ');

/** The format called `name`, or else the one that the path's extension selects. */
export function formatToWrite(path: string, name?: string): PackFormat {
  const { extension } = splitPath(basename(path));
  const format = FORMATS.find((candidate) => (name ? candidate.name === name : candidate.extension === extension));
  if (format) return format;
  const message = name ? `there is no pack format "${name}"` : `a pack's name must end in one of ${extensions()}`;
  throw new UsageError(message, { file: path });
}

/** A pack is known by its first bytes, whatever its name. */
export function formatToRead(file: InputFile): PackFormat {
  const start = file.read(0, Math.min(file.size, SIGNATURE_SIZE)).toString('latin1');
  const format = FORMATS.find(({ signatures }) => signatures.some((signature) => start.startsWith(signature)));
  if (!format) throw new KilnError(`this is not a pack (${extensions()})`, { file: file.path });
  return format;
}
