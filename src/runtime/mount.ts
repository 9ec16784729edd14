import type { ManifestEntry } from '../plugin/manifest.ts';
import type { Bytes } from './platform.ts';

export const MANIFEST = 'kiln-manifest.json';

export type OnProgress = (progress: { loaded: number; total: number }) => void;

/** A pack with its groups, or a folder of loose files. Lookups give `undefined` for what it does not have. */
export interface Mount {
  /** The files of the asset with this source path; failing that, the file with this output path. */
  files(key: string): Promise<string[] | undefined>;
  read(path: string): Promise<Bytes | undefined>;
  describe(key: string): Promise<ManifestEntry | undefined>;
  keys(): Promise<string[]>;
  /** What loading a group takes. */
  group(name: string): { total: number; load(onBytes: (count: number) => void): Promise<unknown> } | undefined;
  /** A file's own URL, if it has one. */
  url?(path: string): string | undefined;
  /** Takes up a new build. */
  refresh?(): Promise<void>;
  close?(): void;
}

export const textOf = (bytes: Uint8Array) => new TextDecoder('utf-8', { fatal: true }).decode(bytes);

export function parseManifest(bytes: Uint8Array) {
  const { assets, generated = {} } = JSON.parse(textOf(bytes));
  return {
    assets: new Map<string, ManifestEntry>(Object.entries(assets)),
    generated: Object.values<ManifestEntry>(generated),
  };
}
