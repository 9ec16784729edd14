import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { KilnError, messageOf } from '../base/errors.ts';
import { readIfPresent, writeAtomically } from '../base/files.ts';
import { sha256 } from '../base/hash.ts';
import { configuredPath } from './project-files.ts';
import type { Setup } from './target.ts';

/** `[package] id`, or one made from the name. Letters that an id cannot hold become a hash, to keep names apart. */
export function applicationId({ config, name }: Setup): string {
  const letters = name.toLowerCase().replace(/[^a-z0-9]/g, '');
  const suffix = /^[ -~]*$/.test(name) && letters ? '' : `_${sha256(name.normalize()).slice(0, 8)}`;
  return config.package.id ?? `game.kiln.${`${letters}${suffix}`.replace(/^(?![a-z])/, 'g')}`;
}

/** `[package] icon` as a square PNG of this size, or undefined if there is none. */
export async function iconPng(setup: Setup, size: number): Promise<Buffer | undefined> {
  const { icon } = setup.config.package;
  if (!icon) return undefined;
  const source = readFileSync(configuredPath(setup, 'icon', icon));
  // Kept, since loading the image library takes longer than all the rest of a repackage.
  const kept = join(setup.workDir, 'icons', `${sha256(source)}-${size}.png`);
  const known = readIfPresent(kept);
  if (known) return known;
  const { default: sharp } = await import('sharp');
  const png = await sharp(source)
    .autoOrient()
    .resize(size, size, { fit: 'contain', background: { r: 0, g: 0, b: 0, alpha: 0 } })
    .png()
    .toBuffer()
    .catch((cause) => {
      throw new KilnError(`the icon cannot be read: ${messageOf(cause)}`, { file: icon, cause });
    });
  writeAtomically(kept, png);
  return png;
}
