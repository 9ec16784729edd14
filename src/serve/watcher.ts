import type { Diagnostic } from '../base/errors.ts';
import type { BuildEvent, BuildResult } from '../build/result.ts';
import type { State } from '../build/state.ts';
import type { Project, ProjectOptions } from '../project/project.ts';
import type { Change } from './protocol.ts';

export interface WatchOptions extends ProjectOptions {
  /** Writes outputs only when `build` is called. */
  manual?: boolean;
  /** Progress, as in a single build. */
  onEvent?(event: BuildEvent): void;
  /** Outputs have changed, and all of them are in place. */
  onChange?(change: Change): void;
  /** A build has ended with something new to tell. */
  onResult?(result: BuildResult): void;
  /** No build was possible, as with a broken config. */
  onError?(diagnostic: Diagnostic): void;
}

export interface Watcher {
  /** Resolves once every change seen so far has been built. */
  idle(): Promise<void>;
  /** Looks at every source and output afresh, and builds. */
  build(): Promise<void>;
  close(): Promise<void>;
}

/** A result, and the project as it was when it gave it. */
export interface Snapshot {
  project: Project;
  result: BuildResult;
  state: State;
}
