/** A `.kpak` as bytes, a path or a URL. A path or URL that ends in `/` is a folder of loose files with a manifest. */
export type Source = string | URL | Uint8Array | ArrayBuffer;

/** What a package or the dev server puts in `globalThis.KILN_ASSETS`, before the game's code runs. */
export interface PackageSettings {
  /** What `open()` mounts. Later ones win. */
  sources: Source[];
  /** The URL of server-sent `change` events, for hot reload. */
  events?: string;
}

declare global {
  var KILN_ASSETS: PackageSettings | undefined;
}
