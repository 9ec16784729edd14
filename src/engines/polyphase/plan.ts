import { splitPath } from '../../base/paths.ts';
import type { PlanContext } from '../../plugin/plugin.ts';
import { isConsole, isDesktop, type Platform } from './platforms.ts';
import type { OctSettings } from './settings.ts';
import { readSidecars } from './sidecars.ts';
import { ENGINE_SCRIPTS, isCookable, RAW_EXTENSIONS, SHADER_BINARIES, SHADER_SOURCES } from './sources.ts';

const BY_PRECEDENCE = ['.oct', ...Object.values(RAW_EXTENSIONS).flat()];

function isUnwanted(path: string, platform: Platform): boolean {
  const { folder, extension } = splitPath(path);
  if (folder === SHADER_SOURCES) return isConsole(platform) || !['.vert', '.frag', '.comp'].includes(extension);
  if (folder === SHADER_BINARIES) return isConsole(platform);
  return path === `${ENGINE_SCRIPTS}/LuaPanda.lua` && !isDesktop(platform);
}

/**
 * The engine finds assets by bare name. An editor file keeps its own even where it does not ship, so the raw file
 * that it was imported from never becomes a second asset.
 */
function settleNames(paths: string[], shipped: Set<string>, context: PlanContext): void {
  const sources = paths
    .map((path) => ({ path, ...splitPath(path) }))
    .filter(isCookable)
    .filter(({ path, extension }) => extension === '.oct' || shipped.has(path))
    .sort((a, b) => BY_PRECEDENCE.indexOf(a.extension) - BY_PRECEDENCE.indexOf(b.extension));
  const owners = new Map<string, string>();
  for (const { path, stem, extension } of sources) {
    // Letter case does not count, since it does not in many file systems.
    const owner = owners.get(stem.toLowerCase());
    if (!owner) owners.set(stem.toLowerCase(), path);
    else if (extension !== '.oct') context.request(path, { oct: { name_taken_by: owner } });
  }
}

/** Leaves out what this platform does not ship, and decides which raw files become assets. */
export async function planPackage({ platform }: OctSettings, context: PlanContext): Promise<void> {
  const paths = await context.list('**');
  const shipped = new Set(paths.filter((path) => !isUnwanted(path, platform)));
  const sidecars = await readSidecars(context);
  for (const { file, source, shipsOn, doubts } of sidecars) {
    for (const doubt of doubts) context.warn(doubt);
    shipped.delete(file);
    if (!shipsOn(platform)) shipped.delete(source);
  }
  for (const path of paths) if (!shipped.has(path)) context.consume(path);
  for (const { source, embed } of sidecars) {
    // Its author means it to be read as a raw file.
    if (embed && splitPath(source).extension !== '.oct' && shipped.delete(source)) {
      context.request(source, { oct: { import: false } });
    }
  }
  settleNames(paths, shipped, context);
}
