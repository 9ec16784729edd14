import type { InputFile, OutputFile } from './file.ts';
import type { PackGroup } from './kpak-layout.ts';

/** A file to pack: one on disk, or bytes. */
export type PackInput = {
  /** Its `/`-separated path inside the pack. */
  path: string;
  /** Paths of the entries it refers to. */
  dependencies?: string[];
  /** Kept by `.zip` only. */
  executable?: boolean;
  /** Never compressed, such as a file that Android maps in place. */
  stored?: boolean;
  /** Hex SHA-256, if it is already known. */
  hash?: string;
} & ({ file: string; bytes?: undefined } | { bytes: Uint8Array; file?: undefined });

export interface WriteOptions {
  /** 0 stores everything. zstd goes up to 22 (default 3), deflate up to 9 (default 6). */
  level?: number;
  /** For `.kpak`: the files of each asset by its key, main file first. */
  assets?: ReadonlyMap<string, string[]>;
  /** For `.kpak`. */
  groups?: PackGroup[];
  /** For `.zip`: stored entries start at a multiple of this. */
  align?: number;
}

export type Compression = 'none' | 'zstd' | 'deflate';

export interface PackEntry {
  path: string;
  /** Where its stored bytes lie in the pack. */
  offset: number;
  storedSize: number;
  size: number;
  compression: Compression;
  /** Hex SHA-256 of the decoded bytes, where the format has one. */
  hash?: string;
  crc32?: number;
  dependencies: string[];
  executable?: boolean;
}

export type Stored = Pick<PackEntry, 'offset' | 'storedSize' | 'size' | 'compression'>;

export interface PackIndex {
  version: number;
  /** It may be a getter that does its work on first use. */
  readonly entries: PackEntry[];
  /** For a format that can be searched without listing its entries. */
  find?(path: string): PackEntry | undefined;
  /** A hash that stands for the pack's whole content, where the format has one. */
  id?: string;
  groups?: PackGroup[];
  /** Where the index itself lies, if it is compressed. Patches look inside it. */
  table?: Stored;
}

export interface PackFormat {
  name: string;
  /** Selects the format for writing, unless an earlier format has the same one. */
  extension: string;
  /** How files of this format may start, as Latin-1 text. */
  signatures: string[];
  /** The most content that one zstd frame of an entry holds. Without it, an entry is a single frame. */
  frameSize?: number;
  /** The inputs have safe, distinct paths, and are sorted by them. */
  write(output: OutputFile, inputs: PackInput[], options: WriteOptions): Promise<void>;
  /** The caller checks the entries' paths and bounds. */
  readIndex(file: InputFile): Promise<PackIndex>;
  /** For a format that wraps its entries in something other than a `Compression`. */
  unwrap?(stored: Uint8Array, entry: PackEntry): Uint8Array;
  /** Checks what neither `readIndex` nor reading every entry does. */
  verify?(file: InputFile, index: PackIndex): void;
}
