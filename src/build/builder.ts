import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { uptime } from '../base/clock.ts';
import { codeOf } from '../base/errors.ts';
import { sha256 } from '../base/hash.ts';
import { sortedJson } from '../base/text.ts';
import { cacheLayout, createCacheFolder, recordGrowth } from '../cache/upkeep.ts';
import type { Config } from '../config/config.ts';
import { checkFolders } from '../config/locations.ts';
import { MANIFEST_NAME } from '../plugin/manifest.ts';
import type { PluginRegistry } from '../plugin/registry.ts';
import type { Row } from './file-index.ts';
import { SOURCE_CHANGED } from './job.ts';
import { acquireLock } from './lock.ts';
import { OutputFolder } from './output-folder.ts';
import type { BuildOptions, BuildResult } from './result.ts';
import { rescan, type Scan, scan, scanIdentity } from './scan.ts';
import { type Settled, State } from './state.ts';
import { emptyTally, type Outcome, toBuildResult } from './summary.ts';
import { Workshop } from './workshop.ts';

export interface BuilderOptions {
  config: Config;
  registry: PluginRegistry;
  /** Of Kiln's own code and codecs. */
  identity: string;
  /** The config and the plugins' code, which are not assets even if they lie among them. */
  projectFiles: string[];
  /** The script for worker threads, and the data from which it makes the same registry. */
  worker: { script: string; data: unknown };
  jobs: number;
  background?: boolean;
}

const ATTEMPTS = 4;

function sameContents(a: ReadonlyMap<string, Row>, b: ReadonlyMap<string, Row>): boolean {
  let equal = a.size === b.size;
  a.forEach((row, path) => {
    if (b.get(path)?.[0] !== row[0]) equal = false;
  });
  return equal;
}

/** Builds one project, as often as asked. It makes its workshop only once there is something to do. */
export class Builder {
  readonly options: BuilderOptions;
  readonly #output: OutputFolder;
  /** Changes with anything in the config or plugins that could change an output. */
  readonly #identity: string;
  readonly #scanIdentity: string;
  #state?: State;
  #workshop?: Workshop;
  /** Kept only while the output folder is known to be as this builder left it. */
  #lastScan?: Scan;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(options: BuilderOptions) {
    const { config, registry } = options;
    this.options = options;
    this.#output = new OutputFolder(config.outputDir);
    this.#scanIdentity = scanIdentity(config, options.projectFiles);
    const plugins = registry.plugins.map(({ name }) => [name, registry.originOf(name).identity]);
    this.#identity = sha256(
      sortedJson([
        config.engine,
        plugins,
        config.settings.describe(),
        config.target,
        config.hashNames,
        config.metaFiles,
        config.warnings,
        // A warning about a rule gives its line.
        [...new Set(config.settings.rules.map(({ written }) => written?.document.text))],
      ]),
    );
  }

  /** What the last build knew. */
  state(): State {
    if (!this.#state?.current) {
      this.#state = new State(this.options.config, this.options.identity);
      this.#lastScan = undefined;
    }
    return this.#state;
  }

  workshop(): Workshop {
    this.#workshop ??= new Workshop(this.options);
    return this.#workshop;
  }

  async close(): Promise<void> {
    await this.#workshop?.close();
  }

  /** Runs `action` with no other build of the project under way, in this process or another. */
  exclusively<T>(action: () => Promise<T>, { onEvent, dryRun }: BuildOptions = {}): Promise<T> {
    const { cacheDir } = this.options.config;
    const run = async () => {
      if (dryRun) return action();
      createCacheFolder(cacheDir);
      const onWait = (pid: string) =>
        onEvent?.({ kind: 'message', text: `waiting for another build of this project (process ${pid})` });
      const release = await acquireLock(cacheLayout(cacheDir).lock, onWait);
      return action().finally(release);
    };
    const result = this.#turn.then(run);
    this.#turn = result.catch(() => {});
    return result;
  }

  async withBuild<T>(options: BuildOptions, use: (result: BuildResult) => Promise<T>): Promise<T> {
    checkFolders(this.options.config);
    return this.exclusively(async () => {
      const started = uptime();
      for (let attempt = 1; ; attempt++) {
        let result: BuildResult;
        try {
          result = await this.#build(options, started);
        } catch (error) {
          this.#state = undefined;
          if (!options.dryRun) this.#output.discard();
          if (codeOf(error) === SOURCE_CHANGED && attempt < ATTEMPTS) continue;
          throw error;
        }
        return use(result);
      }
    }, options);
  }

  async #build(options: BuildOptions, started: number): Promise<BuildResult> {
    const { config, projectFiles, background } = this.options;
    const output = this.#output;
    const state = this.state();
    const plain = !options.force && options.plugin === undefined;
    const settled =
      plain && state.settled?.identity === this.#identity && (await this.#toolsHold(state)) && state.settled;
    const outcome = { started, outputDir: config.outputDir, before: state.sources };

    // A watcher goes the long way round, since its next build starts from a real scan.
    const untouched =
      settled && !background && !options.changed && !output.hasLeftovers() && state.untouchedScan(this.#scanIdentity);
    if (untouched) return this.#idle(settled, { ...outcome, scan: untouched, outputs: state.outputs }, options);

    const [before, known] = [state.sources(), state.outputs()];
    const hinted =
      options.changed && this.#lastScan && output.seemsIntact() && rescan(this.#lastScan, options.changed, config);
    // New sources mean work, so a thread can start up while the scan goes on.
    const onNew = options.dryRun ? undefined : (size: number) => this.workshop().pool.expect(size);
    const current = hinted || scan(config, projectFiles, before, onNew);
    const intact = !!hinted || output.survey(known);
    if (hinted) output.present = new Map(output.present);
    const { present } = output;
    const found = { ...outcome, scan: () => current, outputs: () => present };
    this.#lastScan = undefined;

    if (settled && intact && current.errors.length === 0 && sameContents(current.rows, before)) {
      if (!options.dryRun && !hinted) state.saveFiles(current, this.#scanIdentity, present);
      if (hinted || background) {
        if (!hinted) output.claim(known);
        this.#lastScan = current;
      }
      return this.#idle(settled, found, options);
    }

    if (!hinted) output.claim(known);
    const { tally, manifest, cached, notices } = await this.workshop().update(output, state, current, options);
    const diagnostics = [...notices, ...tally.diagnostics];
    const result = toBuildResult({ ...found, tally: { ...tally, diagnostics }, manifest: () => manifest });
    if (options.dryRun) return result;
    options.onEvent?.({ kind: 'published', result });
    // Whoever waits for the outputs gets to act before the state is saved.
    if (options.onEvent) await new Promise(setImmediate);

    const { assets, generated } = state.records();
    const tools = [...assets.values(), ...generated.values()].flatMap(({ reads }) =>
      reads.filter(([kind]) => kind === 'tool'),
    );
    const complete = result.ok && options.plugin === undefined;
    state.settled = complete
      ? { identity: this.#identity, assets: output.entries.assets.size, warnings: tally.diagnostics, tools }
      : undefined;
    state.saveRecords();
    state.saveFiles(current, this.#scanIdentity, present);
    recordGrowth(config.cacheDir, cached, config.cache.max_size);
    this.#lastScan = current;
    result.milliseconds = uptime() - started;
    return result;
  }

  /** The result of a build that had nothing to do. */
  #idle(settled: Settled, outcome: Omit<Outcome, 'tally' | 'manifest'>, { onEvent }: BuildOptions): BuildResult {
    const manifest = readFileSync(join(outcome.outputDir, MANIFEST_NAME));
    const tally = { ...emptyTally(), unchanged: settled.assets, diagnostics: settled.warnings };
    const result = toBuildResult({ ...outcome, tally, manifest: () => manifest.toString() });
    onEvent?.({ kind: 'published', result });
    return result;
  }

  async #toolsHold({ settled, tools }: State): Promise<boolean> {
    if (!settled?.tools.length) return true;
    const { toolAnswer } = await import('./tool-identity.ts');
    return settled.tools.every(
      ([, question, answer]) => toolAnswer(question, this.options.config.root, tools) === answer,
    );
  }
}
