import { codeOf } from '../base/errors.ts';
import type { StoreOptions } from '../cache/store.ts';
import type { Unresolved } from '../config/settings.ts';
import type { ManifestEntry } from '../plugin/manifest.ts';
import type { Request } from '../plugin/plugin.ts';
import { CLOSED } from '../workers/protocol.ts';

export interface Source {
  file: string;
  hash: string;
  size: number;
  /** The hash is known to hold while the file has this ctime. Zero if the clock cannot tell. */
  ctime: number;
}

/** Which plugins run, and with what settings. Assets that are cooked alike share one. */
export interface Recipe {
  plugins: string[];
  /** Of those plugins, and of the plugins they use. */
  settings: Record<string, Unresolved>;
  settingsHash: string;
  codeHash: string;
  builtIn: boolean;
  /** Slow even for a small source. */
  costly: boolean;
}

export interface Job {
  /** `process` with no plugins copies the source. */
  hook: 'plan' | 'inspect' | 'process' | 'finalize';
  /** A source path, a group's key, or for a project-wide hook the plugin's name. */
  key: string;
  stem: string;
  recipe: Recipe;
  source?: Source;
  members: { path: string; settings: Unresolved }[];
  requests: Request[];
  /** The size of its source, its members and what it consumes. */
  bytes: number;
  /** For `finalize`. */
  manifest?: string;
  /** Hashes of all that decides the result, apart from what the job reads. */
  basis: Basis;
}

export type Basis = [code: string, settings: string, contents: string, surroundings: string];

/** A question that a job asked, and a hash of the answer. */
export type Read = [kind: 'file' | 'exists' | 'list' | 'asset' | 'tool', question: string, answer: string];

export type Output = [path: string, hash: string, size: number];

/** What a `plan` or `inspect` hook declared. */
export interface Declarations {
  groups: [key: string, members: string[]][];
  consumed: string[];
  requests: [path: string, request: Request][];
}

export interface PlanRecord extends Declarations {
  basis: Basis;
  /** In the order they were asked. */
  reads: Read[];
  warnings: string[];
}

/** What a job made. Nothing in it is specific to a machine. */
export interface Product {
  reads: Read[];
  entry: ManifestEntry;
  /** What `resolve` gives for each request, when they led to different files. */
  variants?: Record<string, ManifestEntry>;
  outputs: Output[];
  warnings: string[];
  milliseconds: number;
}

export interface JobRecord extends Product {
  basis: Basis;
  /** Why it last had to be made. */
  reason: string;
  /** The size of its outputs before then. */
  previousSize?: number;
}

/** Where a finished output lies, unless that is its own path in the staged tree, and its stat values there. */
export type Staged = [elsewhere: string, mtime: number, ctime: number, inode: number];

/** A job's result as a thread returns it. `staged` holds a finished file for each output. */
export interface Made {
  product: Product;
  staged: Staged[];
  /** Bytes added to the cache. */
  cached: number;
}

export interface StepCall {
  name: string;
  input: unknown;
  /** Absent when the result is not cached. */
  key?: string;
}

export type Work = { job: Job } | { step: StepCall };

export type Question = { step: StepCall } | { asset: string; request: Request } | { tool: string };

/** What every thread needs to know about one build. */
export interface Setup {
  /** See `SourceTable`. */
  sources: string[];
  store: StoreOptions;
  staging: string;
  scratch: string;
  hashNames: boolean;
  metaFiles: boolean;
}

/** The `code` of an error that says a source changed after it was scanned. The build then starts over. */
export const SOURCE_CHANGED = 'KILN_SOURCE_CHANGED';
/** The `code` of an error in Kiln's own writing, such as a full disk. It stops the build and blames no asset. */
export const CANNOT_WRITE = 'KILN_CANNOT_WRITE';

/** Whether an error is no asset's fault, and ends the build. */
export const isFatal = (error: unknown): boolean =>
  [SOURCE_CHANGED, CANNOT_WRITE, CLOSED].includes(codeOf(error) ?? '');
