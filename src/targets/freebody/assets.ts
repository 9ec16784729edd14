import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { KilnError } from '../../base/errors.ts';
import { readIfPresent, writeAtomically } from '../../base/files.ts';
import { isWithin, splitPath } from '../../base/paths.ts';
import { ENGINE_ASSETS } from '../../engines/freebody/installation.ts';
import {
  ENGINE_MOUNT,
  FONT_FOLDER,
  FONT_MANIFEST,
  MODEL_MANIFEST,
  TEXTURE_EXTENSIONS,
} from '../../engines/freebody/names.ts';
import { writePack } from '../../pack/index.ts';
import { MANIFEST_NAME } from '../../plugin/manifest.ts';
import { cookedFiles } from '../assets.ts';
import { isOnDisk, merge, readContent, under, without } from '../files.ts';
import { PACKAGE_RECORD, placeFiles } from '../place.ts';
import type { Content, Files, PackageContext, Setup } from '../target.ts';
import { installationOf, packageFiles } from './libraries.ts';

const PACKS = ['data', 'images', 'mesh'] as const;

function packOf(path: string): (typeof PACKS)[number] {
  const { extension } = splitPath(path);
  return TEXTURE_EXTENSIONS.includes(extension) ? 'images' : extension === '.fbx' ? 'mesh' : 'data';
}

const mountAt = ({ config }: Setup, prefix: string) => config.mounts.find((mount) => mount.prefix === prefix)?.folder;

export function assetFolder(setup: Setup): string {
  const folder = mountAt(setup, '');
  if (folder) return folder;
  throw new KilnError('source_dir needs a folder at "", as the asset folder', { file: setup.config.file });
}

/** A config that names its own `source_dir` does not mount the engine's assets, so they ship uncooked. */
function unmountedEngineAssets(context: PackageContext): Files {
  if (mountAt(context, ENGINE_MOUNT)) return new Map();
  const { engine } = installationOf(context);
  const folder = engine && join(engine, ENGINE_ASSETS);
  if (folder && existsSync(folder)) return under(ENGINE_MOUNT, packageFiles(folder, ['__init__.py']));
  context.say('warning: the engine was not found, so the packs lack its own assets; set [pipeline] engine_dir');
  return new Map();
}

/** The three packs, where a released game looks for them. */
export async function assetPacks(context: PackageContext): Promise<Files> {
  const cooked = without(cookedFiles(context), (path) => path === MANIFEST_NAME);
  const entries = [...merge(cooked, unmountedEngineAssets(context))];
  const packs = new Map<string, Content>();
  for (const name of PACKS) {
    const file = join(context.workDir, `${name}.pak`);
    const inputs = entries
      .filter(([path]) => packOf(path) === name)
      .map(([path, content]) => ({ path, ...(isOnDisk(content) ? content : { bytes: readContent(content) }) }));
    await writePack(file, inputs, { format: 'fbap' });
    packs.set(`assets/${name}.pak`, { file });
  }
  return packs;
}

/** An asset folder for the engine's development mode, which takes `engine://` from its own package. */
export function developmentAssets(context: PackageContext): Files {
  const engine = mountAt(context, ENGINE_MOUNT);
  const isEngines = (path: string) => {
    const source = context.build.sources.get(path);
    return !!engine && !!source && isWithin(engine, source.file);
  };
  return without(cookedFiles(context), (path) => [MANIFEST_NAME, MODEL_MANIFEST].includes(path) || isEngines(path));
}

/** Brings the baked fonts in the project's asset folder up to date. It is the only write that Kiln makes there. */
export async function placeFonts(context: PackageContext): Promise<void> {
  const cooked = cookedFiles(context);
  const folder = join(assetFolder(context), FONT_FOLDER);
  const manifestFile = join(assetFolder(context), FONT_MANIFEST);
  const manifest = cooked.get(FONT_MANIFEST);
  const fonts = [...cooked].filter(([path]) => splitPath(path).folder === FONT_FOLDER);
  if (manifest || existsSync(folder)) {
    await placeFiles(folder, new Map(fonts.map(([path, content]) => [splitPath(path).name, content])), { adopt: true });
  }
  if (manifest) {
    const bytes = readContent(manifest);
    if (!readIfPresent(manifestFile)?.equals(bytes)) writeAtomically(manifestFile, bytes);
    return;
  }
  rmSync(manifestFile, { force: true });
  const isSpent = existsSync(folder) && readdirSync(folder).every((name) => name === PACKAGE_RECORD);
  if (isSpent) rmSync(folder, { recursive: true });
}
