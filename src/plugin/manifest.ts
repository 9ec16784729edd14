export const MANIFEST_NAME = 'kiln-manifest.json';
/** Where outputs wait, inside the output folder, until they are published. */
export const STAGING_NAME = '.kiln-staging';

/** Whether a folder that holds this name is one that Kiln builds into. */
export const marksOutputFolder = (name: string): boolean => name === MANIFEST_NAME || name === STAGING_NAME;

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json | undefined };
export type Meta = { [key: string]: Json | undefined };

export interface ManifestEntry {
  type: string;
  /** Paths from the output's root: the main file, then the others in the order they were emitted. */
  files: string[];
  /** Keys of the assets that this one refers to. */
  dependencies: string[];
  meta: Meta;
  /** Files for tools, such as `.meta.json`. They are in the output folder, but never in a pack or package. */
  support?: string[];
}

export interface Manifest {
  version: 1;
  /** By source path; a group (an atlas) is under its folder. */
  assets: Record<string, ManifestEntry>;
  /** What `finalize` hooks made, by plugin name. */
  generated?: Record<string, ManifestEntry>;
}

/** Every file that goes into a pack or package, apart from the manifest itself. */
export function shippedFiles(manifest: Manifest): string[] {
  return [...Object.values(manifest.assets), ...Object.values(manifest.generated ?? {})].flatMap(({ files }) => files);
}
