import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { fillTemplate, python } from '../../base/template.ts';
import { packAssets, type ShippedAssets } from '../assets.ts';
import { merge, under } from '../files.ts';
import { codeBelow, configuredPath } from '../project-files.ts';
import type { Files, PackageContext, Setup } from '../target.ts';

/** Stored, since only the newest Pythons come with zstd. */
export function packForPython(context: PackageContext): Promise<ShippedAssets> {
  return packAssets(context, { level: 0, single: true });
}

/**
 * What a game can import besides its own code: `[package] vendor`, and the `kiln` module that reads its assets.
 * `source` is their path: from the executable's folder, or from the module's own if they are `inside`.
 */
export function vendorFiles(setup: Setup, source: string, inside: boolean): Files {
  const { vendor, version } = setup.config.package;
  const values = { SOURCE: python(source), INSIDE: python(inside), NAME: python(setup.name), VERSION: python(version) };
  const libraries = vendor.map((path): Files => {
    const file = configuredPath(setup, 'vendor', path);
    return statSync(file).isDirectory()
      ? under(basename(file), codeBelow(setup, file))
      : new Map([[basename(file), { file }]]);
  });
  return merge(new Map([['kiln.py', fillTemplate('python/kiln.py.in', values)]]), ...libraries);
}
