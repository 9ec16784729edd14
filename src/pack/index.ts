import type * as Build from './pack-build.ts';
import type * as Read from './read.ts';
import type * as Write from './write.ts';

export type { PackEntry, PackGroup, PackInput } from './format.ts';
export type { PackBuildOptions, PackedBuild } from './pack-build.ts';
export type { Pack } from './read.ts';
export type { WritePackOptions, WrittenPack } from './write.ts';

/**
 * Writes a pack in the format that the extension selects. On failure, a file already there is left as it was.
 *
 *     await writePack('game.zip', [{ path: 'run', file: '/build/run', executable: true }, { path: 'a.txt', bytes }]);
 */
export const writePack: typeof Write.writePack = async (...args) => (await import('./write.ts')).writePack(...args);

/**
 * Packs what a build ships, split into its groups.
 *
 *     await project.withBuild({}, (result) => packBuild(result, 'game.kpak', project.config.bundle));
 */
export const packBuild: typeof Build.packBuild = async (...args) =>
  (await import('./pack-build.ts')).packBuild(...args);

/** Opens a pack of any format. Close it when done. */
export const openPack: typeof Read.openPack = async (path) => (await import('./read.ts')).openPack(path);

/**
 * Opens a pack of any format for the length of `use`.
 *
 *     const bytes = await withPack('game.kpak', (pack) => pack.read('ui/ok.png'));
 */
export const withPack: typeof Read.withPack = async (path, use) => (await import('./read.ts')).withPack(path, use);
