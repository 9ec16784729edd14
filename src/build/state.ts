import { lstatSync, readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Diagnostic } from '../base/errors.ts';
import { readIfPresent, writeAtomically } from '../base/files.ts';
import { sha256 } from '../base/hash.ts';
import { once } from '../base/once.ts';
import { relativePath } from '../base/paths.ts';
import { decodeText } from '../base/text.ts';
import { seal, unseal } from '../cache/store.ts';
import { cacheLayout } from '../cache/upkeep.ts';
import type { Config } from '../config/config.ts';
import { type Columns, columnsMatch, fromColumns, joinPaths, type Row, splitPaths, toColumns } from './file-index.ts';
import type { JobRecord, PlanRecord, Read } from './job.ts';
import type { Scan } from './scan.ts';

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

/** Where a scan found the sources. While each folder lists the same names, another scan would find the same files. */
interface Layout {
  /** Of all that steers a scan, absolute paths included. */
  identity: string;
  folders: Scan['folders'];
  /** The absolute path of each row of `sources`. */
  files: Uint8Array;
}

interface StoredFiles {
  sources: Columns;
  outputs: Columns;
  tools: Columns;
  settled?: Settled;
  layout?: Layout;
}

/** The seal covers Kiln's code too, so a file that is damaged or from another version counts as absent. */
function load<T>(file: string, identity: string): T | undefined {
  const bytes = readIfPresent(file);
  return bytes && (unseal(identity, bytes)?.value as T | undefined);
}

function save(file: string, identity: string, value: unknown): void {
  writeAtomically(file, Buffer.concat(seal(identity, value)));
}

const NO_ROWS = toColumns(new Map());

function stampOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.ctimeMs} ${stats?.size}`;
}

/**
 * What the last build into one output folder knew. It only saves time: every row and record is checked against the
 * disk before it is believed, so state that is old or lost costs work, never correctness.
 */
export class State {
  /** By source path, and by path in the output folder. They are unpacked on first use. */
  sources: () => Map<string, Row>;
  outputs: () => Map<string, Row>;
  /** Outside programs and their scripts, by absolute path. */
  tools = new Map<string, Row>();
  settled?: Settled;
  /** Loaded only by a build that has something to do. */
  readonly records: () => Records;
  readonly #identity: string;
  readonly #filesFile: string;
  readonly #recordsFile: string;
  readonly #outputDir: string;
  #stored?: StoredFiles;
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
    this.#outputDir = config.outputDir;
    this.#stored = stored;
    this.sources = once(() => fromColumns(stored?.sources ?? NO_ROWS));
    this.outputs = once(() => fromColumns(stored?.outputs ?? NO_ROWS));
    this.tools = fromColumns(stored?.tools ?? NO_ROWS);
    this.settled = stored?.settled;
    this.records = once(() => {
      const json = load<Uint8Array>(this.#recordsFile, identity);
      const [plans, assets, generated]: [string, never][][] = json ? JSON.parse(decodeText(json)) : [];
      return { plans: new Map(plans), assets: new Map(assets), generated: new Map(generated) };
    });
  }

  /**
   * The last scan again, if no source, source folder or output has been touched since.
   * This is all that an idle build does, so it makes nothing for each file but a stat.
   */
  untouchedScan(scanIdentity: string): (() => Pick<Scan, 'rows' | 'files'>) | undefined {
    const { layout, sources, outputs } = this.#stored ?? {};
    if (!sources || !outputs || layout?.identity !== scanIdentity) return undefined;
    const files = splitPaths(layout.files);
    try {
      const sameFolders = layout.folders.every(
        ([folder, names]) => lstatSync(folder).isDirectory() && readdirSync(folder).join('/') === names,
      );
      if (!sameFolders || !columnsMatch(sources, '', files)) return undefined;
      if (!columnsMatch(outputs, this.#outputDir + sep, splitPaths(outputs.paths))) return undefined;
    } catch {
      // A full scan will say what is wrong.
      return undefined;
    }
    const rows = this.sources;
    return () => ({ rows: rows(), files: new Map([...rows().keys()].map((path, index) => [path, files[index]])) });
  }

  /** False once another process has built. */
  get current(): boolean {
    return stampOf(this.#filesFile) === this.#stamp;
  }

  saveFiles(scan: Scan, scanIdentity: string, present: Map<string, Row>): void {
    this.sources = () => scan.rows;
    this.outputs = () => present;
    const [sources, outputs, tools] = [scan.rows, present, this.tools].map(toColumns);
    // A link can come to lead elsewhere while its folder lists the same names.
    const layout = scan.hasLinks
      ? undefined
      : { identity: scanIdentity, folders: scan.folders, files: joinPaths(scan.files.values()) };
    this.#stored = { sources, outputs, tools, settled: this.settled, layout };
    save(this.#filesFile, this.#identity, this.#stored);
    this.#stamp = stampOf(this.#filesFile);
  }

  saveRecords(): void {
    const { plans, assets, generated } = this.records();
    save(this.#recordsFile, this.#identity, Buffer.from(JSON.stringify([[...plans], [...assets], [...generated]])));
  }
}
