import type * as Bundle from './bundle.ts';
import type * as Extract from './extract.ts';
import type * as Build from './pack-build.ts';
import type * as Folder from './pack-folder.ts';
import type * as Apply from './patch/apply.ts';
import type * as Diff from './patch/diff.ts';
import type * as Read from './read.ts';
import type * as Verify from './verify.ts';
import type * as Write from './write.ts';

export type { BundleOptions, BundleResult } from './bundle.ts';
export type { PackEntry, PackInput } from './format.ts';
export type { PackGroup } from './kpak-layout.ts';
export type { PackBuildOptions, PackedBuild } from './pack-build.ts';
export type { PatchSummary } from './patch/diff.ts';
export type { Pack } from './read.ts';
export type { PackVerdict } from './verify.ts';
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

/** Builds a project and packs the result, as its `[bundle]` table says. A failed build writes no pack. */
export const bundleProject: typeof Bundle.bundleProject = async (...args) =>
  (await import('./bundle.ts')).bundleProject(...args);

/** Packs a folder as it is, less its hidden files. */
export const packFolder: typeof Folder.packFolder = async (...args) =>
  (await import('./pack-folder.ts')).packFolder(...args);

/** Unpacks a pack into a folder. A damaged pack writes nothing. Returns how many files it holds. */
export const extractPack: typeof Extract.extractPack = async (...args) =>
  (await import('./extract.ts')).extractPack(...args);

/** Writes a patch that turns the pack `oldFile` into `newFile`. */
export const diffPacks: typeof Diff.diffPacks = async (...args) => (await import('./patch/diff.ts')).diffPacks(...args);

/** Applies a patch. The result is checked before it replaces anything, so `newFile` may be `oldFile`. */
export const applyPatch: typeof Apply.applyPatch = async (...args) =>
  (await import('./patch/apply.ts')).applyPatch(...args);

/** Checks every entry of a pack, and of its groups' packs. */
export const verifyPack: typeof Verify.verifyPack = async (file) => (await import('./verify.ts')).verifyPack(file);
