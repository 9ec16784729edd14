import { statSync } from 'node:fs';
import { type Diagnostic, diagnose } from '../base/errors.ts';
import { sha256 } from '../base/hash.ts';
import { isWithin, relativePath } from '../base/paths.ts';
import type { Config } from '../config/config.ts';
import { entryFile, entryKind, includedFiles } from '../targets/entry.ts';
import { hashContent, isOnDisk, merge } from '../targets/files.ts';
import { createSetup } from '../targets/setup.ts';
import type { Files } from '../targets/target.ts';
import { writtenFolders } from './project-paths.ts';
import { watchPaths } from './watch-paths.ts';

/** Stands in the page for the script that is made for each request. */
export const PRELUDE_MARK = '/* kiln serve */';
const QUIET_MS = 20;

export function isWebGame(config: Config): boolean {
  return ['page', 'script'].includes(entryKind(config) ?? '');
}

/** A web game's page and code, bundled in memory and kept current. */
export class Game {
  /** The last bundle that worked. */
  files: Files = new Map();
  /** Changes when `files` do. */
  stamp = '';
  error?: Diagnostic;
  /** Resolves when `files` are current. */
  ready: Promise<void>;
  readonly config: Config;
  readonly #onBundled: (newError?: Diagnostic) => void;
  #inputs: string[] = [];
  #stopWatching?: () => void;
  #timer?: NodeJS.Timeout;
  #closed = false;

  constructor(config: Config, onBundled: (newError?: Diagnostic) => void) {
    this.config = config;
    this.#onBundled = onBundled;
    this.#watch();
    this.ready = this.#bundle();
  }

  /** All the project's code is watched: a new file can mend an import, or change what one means. */
  #watch(): void {
    const { root, mounts } = this.config;
    const skipped = [...writtenFolders(this.config), ...mounts.map(({ folder }) => folder)].filter(
      (folder) => folder !== root,
    );
    const isCode = (path: string) =>
      /^[^.]/.test(relativePath(root, path)) && !skipped.some((folder) => isWithin(folder, path));
    const stopEarlier = this.#stopWatching;
    this.#stopWatching = watchPaths(
      { root, trees: [root], files: this.#inputs, skipped },
      {
        onPath: (path) => {
          if (!isCode(path) && !this.#inputs.some((input) => isWithin(path, input))) return;
          clearTimeout(this.#timer);
          this.#timer = setTimeout(() => {
            this.ready = this.ready.then(() => this.#bundle());
          }, QUIET_MS);
        },
        onError: (error) => this.#onBundled(diagnose(error, '')),
      },
    );
    stopEarlier?.();
  }

  async #bundle(): Promise<void> {
    const earlier = JSON.stringify(this.error);
    try {
      const setup = createSetup(this.config, { target: 'web', dev: true });
      const { bundlePage } = await import('../targets/web/page.ts');
      const options = { root: this.config.root, dev: true, title: setup.name, prelude: PRELUDE_MARK };
      const page = await bundlePage(entryFile(setup), options);
      this.files = merge(page.files, includedFiles(setup));
      const stamps = [...this.files].map(([path, content]) => [
        path,
        isOnDisk(content) ? statSync(content.file).ctimeMs : hashContent(content),
      ]);
      this.stamp = sha256(stamps.join());
      this.error = undefined;
      const inputs = page.inputs.filter((input) => !/[\\/]node_modules[\\/]/.test(input));
      if (inputs.join() !== this.#inputs.join() && !this.#closed) {
        this.#inputs = inputs;
        this.#watch();
      }
    } catch (error) {
      this.error = diagnose(error, '');
    }
    if (!this.#closed) this.#onBundled(JSON.stringify(this.error) === earlier ? undefined : this.error);
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
    this.#stopWatching?.();
  }
}
