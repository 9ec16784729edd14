import { posix } from 'node:path';
import { breathe } from '../base/breathe.ts';
import { codeOf, KilnError } from '../base/errors.ts';
import { splitPath } from '../base/paths.ts';
import { didYouMean } from '../base/text.ts';
import type { ReadContext } from '../plugin/plugin.ts';
import { INTERRUPTED } from '../workers/protocol.ts';
import { settingsOf } from './hook-inputs.ts';
import { isFatal, type Job, type Read } from './job.ts';
import { readSource, type SourceTable } from './source-table.ts';

/** Everything that a job asks and says, in order. */
export class Recorder {
  readonly reads: Read[] = [];
  readonly warnings = new Set<string>();
  readonly #seen = new Map<string, Read>();
  #fatal?: unknown;

  /** Runs a call that a plugin makes. The plugin cannot hide a failure that another run might not meet. */
  async guard<T>(call: () => T | Promise<T>): Promise<T> {
    try {
      return await call();
    } catch (error) {
      if (isFatal(error) || codeOf(error) === INTERRUPTED) this.#fatal ??= error;
      throw error;
    }
  }

  /** Called when the plugins have returned or thrown, before anything that they made is kept. */
  throwIfFatal(): void {
    if (this.#fatal) throw this.#fatal;
  }

  /** The answer may be filled in later, so that reads keep the order in which they were asked. */
  record(kind: Read[0], question: string, answer = ''): Read {
    let read = this.#seen.get(kind + question);
    if (!read) {
      read = [kind, question, answer];
      this.#seen.set(kind + question, read);
      this.reads.push(read);
    }
    return read;
  }
}

const RELATIVE = /^\.\.?[\\/]/;

function within(folder: string, reference: string): string {
  const written = reference.replaceAll('\\', '/');
  const path = posix.join(folder, written).normalize();
  if (/^(\/|[a-z]:)/i.test(written) || path === '..' || path.startsWith('../')) {
    throw new KilnError(`"${reference}" lies outside the source folders`);
  }
  return path;
}

/** Turns a path given to a context into a source path. */
export function sourcePathFor(job: Job, path: string): string {
  return within(RELATIVE.test(path) ? splitPath(job.key).folder : '', path);
}

export function notFound(path: string, table: SourceTable): KilnError {
  const name = splitPath(path).name.toLowerCase();
  const paths = [...table.sources.keys()];
  const namesakes = paths.filter((other) => splitPath(other).name.toLowerCase() === name);
  return new KilnError(`"${path}" not found${didYouMean(path, namesakes) || didYouMean(path, paths, 2)}`);
}

export function createReadContext(job: Job, table: () => SourceTable, recorder: Recorder): ReadContext {
  const record = (kind: Read[0], question: string) => recorder.record(kind, question, table().answer(kind, question));
  // Members' hashes are already part of the job's basis.
  const members = new Set(job.members.map(({ path }) => path));
  return {
    async read(given) {
      const path = members.has(given) ? given : sourcePathFor(job, given);
      if (!members.has(path)) record('file', path);
      const source = table().sources.get(path);
      if (!source) throw notFound(path, table());
      await breathe();
      return recorder.guard(() => readSource(source));
    },
    exists: (path) => record('exists', sourcePathFor(job, path))[2] !== '',
    async list(glob) {
      const folder = splitPath(job.key).folder.replace(/[*?[\]{}!]/g, (special) =>
        special === '!' ? '{!,!}' : `[${special}]`,
      );
      const globs = JSON.stringify(
        [glob].flat().map((pattern) => (RELATIVE.test(pattern) ? within(folder, pattern) : pattern)),
      );
      record('list', globs);
      return [...table().list(globs)];
    },
    locate: (reference, from = job.key) => within(splitPath(from).folder, reference),
    settings(plugin, request) {
      const unresolved = job.recipe.settings[plugin.name];
      if (!unresolved) throw new KilnError(`list the plugin "${plugin.name}" in "uses" to get its settings`);
      return settingsOf(job, plugin, unresolved, request);
    },
    warn: (message) => void recorder.warnings.add(String(message)),
  };
}
