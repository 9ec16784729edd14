import { basename, dirname, join } from 'node:path';
import { type Diagnostic, diagnose, KilnError } from '../base/errors.ts';
import { type Pack, withPack } from './read.ts';

export interface PackVerdict {
  ok: boolean;
  diagnostics: Diagnostic[];
  /** How many entries were checked. */
  files: number;
}

export async function verifyPack(file: string): Promise<PackVerdict> {
  const diagnostics: Diagnostic[] = [];
  let files = 0;
  async function check(path: string, then: (pack: Pack) => Promise<void>): Promise<void> {
    await withPack(path, async (pack) => {
      files += pack.entries.length;
      for (const fault of await pack.verify()) diagnostics.push(diagnose(fault, path));
      if (!pack.format.unwrap && pack.entries.some(({ hash, crc32 }) => hash === undefined && crc32 === undefined)) {
        diagnostics.push({
          severity: 'warning',
          file: path,
          message: 'this format has no checksums, so only its table was checked',
        });
      }
      await then(pack);
    }).catch((error) => diagnostics.push(diagnose(error, path)));
  }

  await check(file, async ({ index: { groups = [] } }) => {
    for (const group of groups.filter((candidate) => candidate.file)) {
      await check(join(dirname(file), basename(group.file)), async ({ index }) => {
        if (index.id !== group.id) throw new KilnError(`this pack is from another build than ${file}`);
      });
    }
  });
  return { ok: diagnostics.every(({ severity }) => severity !== 'error'), diagnostics, files };
}
