import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as v from 'valibot';
import { KilnError, messageOf } from '../base/errors.ts';
import { isWithin, joinPath } from '../base/paths.ts';
import { decodeText } from '../base/text.ts';
import { MANIFEST_NAME } from '../plugin/manifest.ts';
import { patternMatcher } from '../plugin/selection.ts';
import { forgepak, SIDECAR } from './forgepak.ts';
import type { PackInput } from './format.ts';
import { formatToWrite } from './formats.ts';
import { checkPackOptions, type WrittenPack, writePack } from './write.ts';
import { zip } from './zip.ts';

const paths = v.array(
  v.pipe(
    v.string(),
    v.excludes('\0'),
    v.transform((path) => path.replaceAll('\\', '/')),
  ),
);
// Other tools' files may have this name too, so whatever is not in the expected shape says nothing.
const sidecarSchema = v.fallback(
  v.object({ output: v.fallback(v.optional(v.string()), undefined), dependencies: paths }),
  { output: undefined, dependencies: [] },
);
const manifestSchema = v.object({ assets: v.record(v.string(), v.object({ files: paths })) });

function readJson<Schema extends v.GenericSchema>(file: string, schema: Schema): v.InferOutput<Schema> {
  try {
    return v.parse(schema, JSON.parse(decodeText(readFileSync(file))));
  } catch (cause) {
    throw new KilnError(messageOf(cause), { file, cause });
  }
}

/** Every file below `root` by its path, and the hidden names that were passed over. */
function listFolder(root: string) {
  const files = new Map<string, string>();
  const hidden: string[] = [];
  const visit = (prefix: string, ancestors: string[]) => {
    for (const entry of readdirSync(ancestors[0], { withFileTypes: true })) {
      const path = joinPath(prefix, entry.name);
      if (entry.name.startsWith('.')) {
        hidden.push(path);
        continue;
      }
      const where = { file: join(ancestors[0], entry.name) };
      const kind = entry.isSymbolicLink() ? statSync(where.file, { throwIfNoEntry: false }) : entry;
      if (!kind) throw new KilnError('the link points at nothing', where);
      const file = entry.isSymbolicLink() ? realpathSync(where.file) : where.file;
      if (entry.isSymbolicLink() && !isWithin(root, file)) throw new KilnError('the link leaves the folder', where);
      if (ancestors.includes(file)) throw new KilnError('the link leads back to its own folder', where);
      if (kind.isDirectory()) visit(path, [file, ...ancestors]);
      else if (kind.isFile()) files.set(path, file);
      else throw new KilnError('this is neither a file nor a folder', where);
    }
  };
  visit('', [root]);
  return { files, hidden: hidden.sort() };
}

/** A sidecar describes its `output`, a path from the root or from its own folder, or else the file it is named after. */
function dependenciesIn(files: Map<string, string>): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const [path, file] of [...files].filter(([name]) => name.endsWith(SIDECAR)).sort()) {
    const { output, dependencies } = readJson(file, sidecarSchema);
    const named = output?.replaceAll('\\', '/') ?? path.slice(0, -SIDECAR.length);
    const beside = path.replace(/[^/]*$/, '') + named;
    if (dependencies.length > 0) found.set(files.has(named) ? named : beside, dependencies);
  }
  return found;
}

export interface PackFolderOptions {
  /** By default the file's extension decides. */
  format?: string;
  level?: number;
  /** Only files that match one of these, at any depth. */
  patterns?: string[];
}

export async function packFolder(
  folder: string,
  file: string,
  { format: named, level, patterns = [] }: PackFolderOptions = {},
): Promise<WrittenPack & { hidden: string[] }> {
  checkPackOptions(file, { format: named, level });
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new KilnError('no such folder', { file: folder });
  const format = formatToWrite(file, named);
  const itself = statSync(file, { throwIfNoEntry: false }) ? realpathSync(file) : resolve(file);
  const { files, hidden } = listFolder(realpathSync(folder));
  const dependencies = dependenciesIn(files);
  const isWanted = patterns.length > 0 ? patternMatcher(patterns) : () => true;
  const inputs = new Map<string, PackInput>();
  for (const [path, source] of files) {
    if (source === itself || !isWanted(path) || (format === forgepak && path.endsWith(SIDECAR))) continue;
    const executable = format === zip && (statSync(source).mode & 0o100) !== 0;
    inputs.set(path, { path, file: source, dependencies: dependencies.get(path), executable });
  }
  if (inputs.size === 0)
    throw new KilnError(patterns.length > 0 ? 'no file matches the patterns' : 'the folder has no files', {
      file: folder,
    });

  // A build's output folder can still be read by source path.
  const manifest = files.get(MANIFEST_NAME);
  const assets = Object.entries(manifest ? readJson(manifest, manifestSchema).assets : {})
    .filter(([, asset]) => asset.files.every((path) => inputs.has(path)))
    .map(([key, asset]) => [key, asset.files] as const);
  return {
    ...(await writePack(file, [...inputs.values()], { format: named, level, assets: new Map(assets) })),
    hidden,
  };
}
