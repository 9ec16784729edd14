import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Diagnostic } from '../base/errors.ts';
import { readIfPresent, writeAtomically } from '../base/files.ts';
import { sha256 } from '../base/hash.ts';
import { once } from '../base/once.ts';
import { relativePath } from '../base/paths.ts';
import { cacheLayout } from '../cache/upkeep.ts';
import type { Config } from '../config/config.ts';
import { type Columns, fromColumns, type Row, toColumns } from './file-index.ts';
import type { JobRecord, PlanRecord, Read } from './job.ts';

/** Set after a complete build with no error. If no file has changed since, the next build has nothing to do. */
export interface Settled {
  /** Of the config and the plugins. */
  identity: string;
  assets: number;
  warnings: Diagnostic[];
  /** Outside programs are the only inputs that the scan does not see. */
  tools: Read[];
}

export interface Records {
  /** By hook and key. */
  plans: Map<string, PlanRecord>;
  assets: Map<string, JobRecord>;
  generated: Map<string, JobRecord>;
}

interface StoredFiles {
  sources: Columns;
  outputs: Columns;
  tools: Columns;
  settled?: Settled;
}

const CHECK_LENGTH = 64;

/** The check covers Kiln's code too, so a file that is damaged or from another version counts as absent. */
function load<T>(file: string, identity: string): T | undefined {
  const bytes = readIfPresent(file);
  if (!bytes) return undefined;
  const body = bytes.subarray(CHECK_LENGTH);
  return bytes.toString('latin1', 0, CHECK_LENGTH) === sha256(identity + sha256(body))
    ? JSON.parse(body.toString())
    : undefined;
}

function save(file: string, identity: string, value: unknown): void {
  const body = Buffer.from(JSON.stringify(value));
  writeAtomically(file, Buffer.concat([Buffer.from(sha256(identity + sha256(body))), body]));
}

function stampOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.ctimeMs} ${stats?.size}`;
}

/**
 * What the last build into one output folder knew. It only saves time: every row and record is checked against the
 * disk before it is believed, so state that is old or lost costs work, never correctness.
 */
export class State {
  sources = new Map<string, Row>();
  outputs = new Map<string, Row>();
  /** Outside programs and their scripts, by absolute path. */
  tools = new Map<string, Row>();
  settled?: Settled;
  /** Loaded only by a build that has something to do. */
  readonly records: () => Records;
  readonly #identity: string;
  readonly #filesFile: string;
  readonly #recordsFile: string;
  #stamp: string;

  constructor(config: Config, identity: string) {
    const name = join(
      cacheLayout(config.cacheDir).state,
      sha256(relativePath(config.root, config.outputDir)).slice(0, 16),
    );
    this.#identity = identity;
    this.#filesFile = `${name}.files`;
    this.#recordsFile = `${name}.records`;
    this.#stamp = stampOf(this.#filesFile);
    const stored = load<StoredFiles>(this.#filesFile, identity);
    if (stored) {
      [this.sources, this.outputs, this.tools] = [stored.sources, stored.outputs, stored.tools].map(fromColumns);
      this.settled = stored.settled;
    }
    this.records = once(() => {
      const [plans, assets, generated] = load<[string, never][][]>(this.#recordsFile, identity) ?? [];
      return { plans: new Map(plans), assets: new Map(assets), generated: new Map(generated) };
    });
  }

  /** False once another process has built. */
  get current(): boolean {
    return stampOf(this.#filesFile) === this.#stamp;
  }

  saveFiles(): void {
    const [sources, outputs, tools] = [this.sources, this.outputs, this.tools].map(toColumns);
    save(this.#filesFile, this.#identity, { sources, outputs, tools, settled: this.settled } satisfies StoredFiles);
    this.#stamp = stampOf(this.#filesFile);
  }

  saveRecords(): void {
    const { plans, assets, generated } = this.records();
    save(this.#recordsFile, this.#identity, [[...plans], [...assets], [...generated]]);
  }
}
