import { rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { blame } from '../base/blame.ts';
import { KilnError } from '../base/errors.ts';
import { splitPath } from '../base/paths.ts';
import { manifestText } from '../build/manifest-text.ts';
import type { BuildResult } from '../build/result.ts';
import { MANIFEST_NAME, type Manifest } from '../plugin/manifest.ts';
import { assignOwners, groupMembers, MAIN, patternMatcher, selectShipped, subset } from '../plugin/selection.ts';
import { InputFile, type OutputFile } from './file.ts';
import { forgepak, SIDECAR } from './forgepak.ts';
import type { PackInput } from './format.ts';
import { formatToWrite } from './formats.ts';
import { headerOf, kpak } from './kpak.ts';
import type { PackGroup } from './kpak-layout.ts';
import { withPack } from './read.ts';
import { hashContent } from './store.ts';
import { stagePack, type WritePackOptions, type WrittenPack } from './write.ts';

const NAME_HASH_LENGTH = 10;

/** A config's `bundle` table fits here as it is. */
export interface PackBuildOptions extends Pick<WritePackOptions, 'format' | 'level'> {
  groups?: Record<string, string[]>;
  roots?: string[];
  /** Only files whose source or output path matches one of these, at any depth. */
  patterns?: string[];
  /** Keeps the groups inside the one pack, as embedding needs. */
  single?: boolean;
  /** Puts a hash of each pack's content in its name: `assets.1f2e3d4c5b.kpak`. */
  hashNames?: boolean;
}

export interface PackedBuild {
  /** The main pack, then one for each group that has assets of its own. */
  packs: (WrittenPack & { group?: string })[];
  /** Keys of the assets that no root reaches. */
  unused: string[];
}

type Build = Pick<BuildResult, 'ok' | 'outputDir' | 'manifest' | 'outputs'>;

/** Each shipped file as an input. An asset's main file depends on its other files and on its dependencies. */
function inputsOf(build: Build, { assets, generated = {} }: Manifest, patterns: string[] = []) {
  const isWanted = patterns.length > 0 ? patternMatcher(patterns) : () => true;
  const inputs = new Map<string, PackInput>();
  for (const [key, { files, dependencies }] of [...Object.entries(assets), ...Object.entries(generated)]) {
    for (const [position, path] of files.entries()) {
      if (!isWanted(key) && !isWanted(path)) continue;
      const input = inputs.get(path) ?? {
        path,
        file: join(build.outputDir, path),
        hash: build.outputs.get(path)?.hash,
      };
      if (position === 0) {
        const needed = dependencies.flatMap((dependency) => assets[dependency]?.files?.slice(0, 1) ?? []);
        input.dependencies = [...files.slice(1), ...needed];
      }
      inputs.set(path, input);
    }
  }
  return inputs;
}

/** Only sidecars that a plugin added are left out, never a source that has such a name. */
function withoutSidecars(manifest: Manifest): Manifest {
  const assets = Object.entries(manifest.assets).map(([key, entry]) => {
    return [key, { ...entry, files: entry.files.filter((path, index) => index === 0 || !path.endsWith(SIDECAR)) }];
  });
  return { ...manifest, assets: Object.fromEntries(assets) };
}

function encodeManifest({ assets, generated = {} }: Manifest): Uint8Array {
  return Buffer.from(
    manifestText({ assets: new Map(Object.entries(assets)), generated: new Map(Object.entries(generated)) }),
  );
}

/** What identifies a finished pack. */
function identify(path: string, isKpak: boolean): string {
  const file = new InputFile(path);
  try {
    return isKpak ? headerOf(file).id : hashContent(file);
  } finally {
    file.close();
  }
}

/** The group packs that the pack at `file` refers to and that are still as it wrote them. */
async function ownGroupFiles(file: string): Promise<string[]> {
  const indexOf = (path: string) => withPack(path, async ({ index }) => index).catch(() => undefined);
  const files = [];
  for (const group of (await indexOf(file))?.groups ?? []) {
    const path = join(dirname(file), basename(group.file));
    if (group.file && (await indexOf(path))?.id === group.id) files.push(path);
  }
  return files;
}

export async function packBuild(build: Build, file: string, options: PackBuildOptions = {}): Promise<PackedBuild> {
  if (!build.ok) throw new KilnError('the build failed, so nothing was packed', { file });
  const format = formatToWrite(file, options.format);
  const isKpak = format === kpak;
  const members = groupMembers(build.manifest, options.groups ?? {});
  const { manifest, unused } = selectShipped(
    format === forgepak ? withoutSidecars(build.manifest) : build.manifest,
    options.roots,
  );
  const inputs = inputsOf(build, manifest, options.patterns);
  if (inputs.size === 0 && options.patterns?.length) throw new KilnError('no file matches the patterns', { file });
  const owners = assignOwners(manifest, options.single ? new Map() : members);
  const isWhole = (key: string) => manifest.assets[key].files.every((path) => inputs.has(path));
  const staged: { output: OutputFile; id: string; pack: PackedBuild['packs'][number] }[] = [];

  async function stage(owner: string, groups?: PackGroup[]) {
    const keys = Object.keys(manifest.assets).filter((key) => owners.assets.get(key) === owner && isWhole(key));
    const contents = [...inputs.values()].filter(({ path }) => owners.files.get(path) === owner);
    if (owner !== MAIN && contents.length + keys.length === 0) return undefined;
    const inside = subset(manifest, keys, owner === MAIN && !options.patterns?.length);
    contents.push({ path: MANIFEST_NAME, bytes: encodeManifest(inside) });
    const assets = new Map(keys.map((key) => [key, manifest.assets[key].files]));
    const output = await stagePack(file, contents, { format: options.format, level: options.level, assets, groups });
    const pack = { file, entries: contents.length, size: output.length, ...(owner === MAIN ? {} : { group: owner }) };
    const result = { output, pack, id: '' };
    staged.push(result);
    if (isKpak || options.hashNames) result.id = identify(output.temporaryPath, isKpak);
    const { stem, name } = splitPath(basename(file));
    const parts = [stem, owner, options.hashNames && result.id.slice(0, NAME_HASH_LENGTH)].filter(Boolean);
    pack.file = join(dirname(file), parts.join('.') + name.slice(stem.length));
    return result;
  }

  try {
    const groups: PackGroup[] = [];
    for (const [name, keys] of members) {
      const own = await stage(name);
      const needed = new Set([...keys].flatMap((key) => manifest.assets[key]?.files ?? []));
      const shared = [...needed].filter((path) => inputs.has(path) && owners.files.get(path) === MAIN).sort();
      groups.push({
        name,
        file: own ? basename(own.pack.file) : '',
        id: own?.id ?? '',
        size: own?.pack.size ?? 0,
        shared,
      });
    }
    await stage(MAIN, groups);
    const previous = isKpak ? await ownGroupFiles(file) : [];
    // Nothing is replaced until every pack is complete, and the main one, which names the others, goes last.
    for (const { output, pack } of staged) output.commit(pack.file);
    const packs = staged.map(({ pack }) => pack);
    for (const path of previous) if (!packs.some((pack) => pack.file === path)) rmSync(path);
    return { packs: [...packs.slice(-1), ...packs.slice(0, -1)], unused };
  } catch (error) {
    for (const { output } of staged) output.discard();
    throw blame(file, error);
  }
}
