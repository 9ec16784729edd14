// What the dev server and its pages say to each other.
import type { Diagnostic } from '../base/errors.ts';
import type { Json, Meta } from '../plugin/manifest.ts';

export type { Change } from '../runtime/assets.ts';

/** Everything that is not the game's lies under this path. */
export const KILN_PATH = '/_kiln/';

export interface Status {
  busy: boolean;
  /** Counts the builds that changed an output. */
  version: number;
  /** Counts the times that the catalog may have changed. */
  revision: number;
  /** Changes with the game's code, and when the server starts again. */
  page: string;
  /** The first few. */
  errors: Diagnostic[];
  errorCount: number;
}

export interface Tile {
  key: string;
  /** The manifest's type, or `sprite` or `part` for a source inside another asset, or `unbuilt`. */
  type: string;
  /** Bytes that ship. For what has no outputs, the source's. */
  size: number;
  /** Such as `512 × 512`. */
  caption?: string;
  partOf?: string;
  /** The file to draw a thumbnail from. */
  preview?: { kind: 'image' | 'model' | 'font' | 'sound'; url: string };
}

export interface Catalog {
  name: string;
  preset: string;
  /** Where the game is served, if it is. */
  game?: string;
  manual: boolean;
  tiles: Tile[];
  diagnostics: Diagnostic[];
}

export interface FileLink {
  path: string;
  size: number;
  url: string;
  /** For an image: itself, or a PNG of it if browsers cannot read it. */
  picture?: string;
}

export interface Field {
  key: string;
  kind: 'switch' | 'choice' | 'number' | 'text' | 'json';
  choices?: Json[];
  /** As the asset would have it with no `.import.toml`. */
  inherited?: Json;
  /** What its `.import.toml` says. */
  own?: Json;
}

export interface SettingsForm {
  /** The `.import.toml`'s source path and contents. */
  file: string;
  text: string;
  tables: { name: string; fields: Field[] }[];
}

export interface AssetDetail extends Tile {
  source?: FileLink;
  sourceSize: number;
  files: FileLink[];
  meta: Meta;
  uses: string[];
  usedBy: string[];
  lastCook?: { reason: string; milliseconds: number };
  diagnostics: Diagnostic[];
  settings?: SettingsForm;
}

/** One setting, which no `value` takes away; or the whole text, with the text that it replaces. */
export type SettingsEdit = { table: string; key: string; value?: Json } | { text: string; replaces: string };
