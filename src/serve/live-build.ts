import { type Diagnostic, diagnose, UsageError } from '../base/errors.ts';
import type { BuildResult } from '../build/result.ts';
import { openProject, type Project } from '../project/project.ts';
import { changeBetween, isAltered, reportedChange } from './changes.ts';
import { PendingChanges } from './pending-changes.ts';
import {
  type ProjectPaths,
  pathsBeforeOpening,
  pathsOfBrokenProject,
  pathsOfProject,
  sourcePathsOf,
} from './project-paths.ts';
import { watchPaths } from './watch-paths.ts';
import type { Snapshot, Watcher, WatchOptions } from './watcher.ts';

interface Outcome {
  result?: BuildResult;
  error?: Diagnostic;
  diagnostics: Diagnostic[];
}

/** A half-written file fails to cook. Its error is held back this long, in case the rest arrives. */
const GRACE_MS = 250;
const LONGEST_HOLD_MS = 2000;
const OUTPUT_CHECK_MS = 100;

/** Keeps a project's output current. One loop does all the work, so builds and reopenings never overlap. */
export class LiveBuild implements Watcher {
  latest?: Snapshot;
  /** The last build's, or the reason why there was none. */
  diagnostics: Diagnostic[] = [];
  busy = false;
  readonly #options: WatchOptions;
  readonly #onState?: () => void;
  #project?: Project;
  #paths?: ProjectPaths;
  #stopWatching?: () => void;
  #pending = new PendingChanges();
  #touchedOutputs = new Set<string>();
  #outputTimer?: NodeJS.Timeout;
  #needs = { opening: true, survey: true, writing: false };
  #loop?: Promise<void>;
  #wake?: () => void;
  #lastBuilt?: BuildResult;
  #closed = false;

  private constructor(options: WatchOptions, onState?: () => void) {
    this.#options = { ...options, background: true };
    this.#onState = onState;
  }

  /** Resolves as the first build starts. `onState` is called whenever the public fields may have changed. */
  static async start(options: WatchOptions, onState?: () => void): Promise<LiveBuild> {
    const live = new LiveBuild(options, onState);
    // Any other fault can be mended by editing a file, and the loop will report it.
    await live.#open().catch((error) => {
      if (!(error instanceof UsageError)) return;
      live.#stopWatching?.();
      throw error;
    });
    live.#run();
    return live;
  }

  /** The project as it last opened. */
  get project(): Project | undefined {
    return this.#project;
  }

  async idle(): Promise<void> {
    while (this.#loop) await this.#loop;
  }

  build(): Promise<void> {
    this.#needs.survey = this.#needs.writing = true;
    this.#run();
    return this.idle();
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#wake?.();
    await this.idle();
    this.#stopWatching?.();
    clearTimeout(this.#outputTimer);
    await this.#project?.close();
  }

  #watch(paths: ProjectPaths): void {
    const stopEarlier = this.#stopWatching;
    let warned = false;
    this.#paths = paths;
    this.#stopWatching = watchPaths(paths, {
      onPath: (path) => this.#notice(path),
      onError: (error) => {
        if (!warned) this.#options.onError?.(diagnose(error, ''));
        warned = true;
      },
    });
    stopEarlier?.();
  }

  #notice(path: string): void {
    const role = this.#paths?.roleOf(path);
    if (role === 'output') {
      // Most of these are the build's own doing, so they are looked into later.
      this.#touchedOutputs.add(path);
      clearTimeout(this.#outputTimer);
      this.#outputTimer = setTimeout(
        () => this.idle().then(() => this.#outputsAltered() && this.#run()),
        OUTPUT_CHECK_MS,
      );
    } else if (role) {
      if (role === 'project') this.#needs.opening = true;
      this.#pending.add(path);
      this.#run();
    }
  }

  #outputsAltered(): boolean {
    const touched = this.#touchedOutputs;
    if (!this.latest || touched.size === 0) return false;
    this.#touchedOutputs = new Set();
    const { result, state } = this.latest;
    // After a failure, a foreign file that was in an output's way may have been moved.
    const altered = !result.ok || isAltered(result.outputDir, state.outputs(), touched);
    this.#needs.survey ||= altered;
    return altered;
  }

  #run(): void {
    if (this.#closed) return;
    this.#wake?.();
    this.#loop ??= this.#work();
  }

  /** Ends early when there is more to do. */
  #pause(milliseconds: number): Promise<void> {
    return new Promise((resume) => {
      const timer = setTimeout(resume, milliseconds);
      this.#wake = () => {
        clearTimeout(timer);
        resume();
      };
    });
  }

  get #hasWork(): boolean {
    return this.#needs.survey || this.#pending.paths.size > 0;
  }

  #wasSource(file: string): boolean {
    if (!this.latest) return false;
    const { project, state } = this.latest;
    return sourcePathsOf(project.config, file).some((path) => state.sources().has(path));
  }

  async #work(): Promise<void> {
    let heldSince: number | undefined;
    do {
      await new Promise(setImmediate);
      const delay = this.#pending.delay((file) => this.#wasSource(file));
      if (delay > 0) {
        // Not woken by each event: in a burst that would be thousands of times.
        await new Promise((resume) => setTimeout(resume, delay));
        continue;
      }
      const bySave = this.#pending.paths.size > 0;
      this.#setBusy(true);
      const outcome = await this.#attempt();
      const failed = outcome.diagnostics.some(({ severity }) => severity === 'error');
      if (bySave && failed && this.#isNews(outcome)) {
        heldSince ??= performance.now();
        if (!this.#hasWork) await this.#pause(GRACE_MS);
        if (this.#hasWork && performance.now() - heldSince < LONGEST_HOLD_MS) continue;
      }
      heldSince = undefined;
      this.#tell(outcome);
    } while (this.#hasWork && !this.#closed);
    this.#loop = undefined;
    this.#setBusy(false);
  }

  #setBusy(busy: boolean): void {
    this.busy = busy;
    this.#onState?.();
  }

  #isNews({ diagnostics }: Outcome): boolean {
    return JSON.stringify(diagnostics) !== JSON.stringify(this.diagnostics);
  }

  #tell(outcome: Outcome): void {
    const { result, error } = outcome;
    const isNews = this.#isNews(outcome);
    this.diagnostics = [...outcome.diagnostics];
    if (error && isNews) this.#options.onError?.(error);
    if (!result) return;
    if (isNews || !this.#lastBuilt || result.changes.length > result.failed) this.#options.onResult?.(result);
    this.#lastBuilt = result;
  }

  async #attempt(): Promise<Outcome> {
    try {
      const result = await this.#build();
      return { result, diagnostics: (result ?? this.#lastBuilt)?.diagnostics ?? [] };
    } catch (thrown) {
      // The changes that this attempt was given are lost with it, so the next starts afresh.
      this.#needs.opening = true;
      const error = diagnose(thrown, '');
      return { error, diagnostics: [error] };
    }
  }

  async #open(): Promise<Project> {
    const earlier = this.#project;
    // Watching starts first, so that an edit made while the project opens is not lost.
    if (!this.#paths) this.#watch(pathsBeforeOpening(this.#options));
    this.#needs.opening = false;
    try {
      this.#project = await openProject(this.#options);
    } catch (error) {
      this.#needs.opening = true;
      this.#watch(pathsOfBrokenProject(this.#options, earlier));
      throw error;
    }
    this.#watch(pathsOfProject(this.#project));
    await earlier?.close();
    return this.#project;
  }

  /** Undefined if, building by hand, it only looked at the sources. */
  async #build(): Promise<BuildResult | undefined> {
    this.#outputsAltered();
    const [pending, { opening, survey, writing }] = [this.#pending, this.#needs];
    this.#pending = new PendingChanges();
    this.#needs = { opening, survey: false, writing: false };
    const project = opening || !this.#project ? await this.#open() : this.#project;
    if (pending.isBurst) this.#watch(pathsOfProject(project));

    const dryRun = this.#options.manual && !writing;
    const toolCount = project.builder.state().tools.size;
    const result = await project.build({
      changed: opening || survey || dryRun || pending.isBurst ? undefined : [...pending.paths],
      keepFailed: true,
      dryRun,
      onEvent: (event) => {
        if (event.kind === 'published' && !dryRun) this.#publish(project, event.result);
        if (!dryRun) this.#options.onEvent?.(event);
      },
    });
    const state = project.builder.state();
    // A build with nothing to do leaves these on disk, and the first save should not have to wait for them.
    state.records();
    if (dryRun) this.latest = { project, result, state };
    if (state.tools.size !== toolCount) this.#watch(pathsOfProject(project));
    return dryRun ? undefined : result;
  }

  #publish(project: Project, result: BuildResult): void {
    const earlier = this.latest;
    const state = project.builder.state();
    this.latest = { project, result, state };
    const change = earlier && earlier.state !== state ? changeBetween(earlier.result, result) : reportedChange(result);
    if (change.changed.length + change.removed.length > 0) this.#options.onChange?.(change);
  }
}
