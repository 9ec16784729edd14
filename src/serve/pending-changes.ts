import { statSync } from 'node:fs';

/** Enough for the steps of one save to arrive together. */
const QUIET_MS = 2;
/** For a burst, or a file that may still be being written. */
const PATIENT_MS = 100;
/** A file that is written without end must not hold up the others. */
const LONGEST_WAIT_MS = 2000;
/** More events than one save makes. */
const BURST_EVENTS = 24;
const LARGE_BYTES = 1 << 20;

/** Paths that changed since the last build, and when it is time to build them. */
export class PendingChanges {
  readonly paths = new Set<string>();
  #events = 0;
  #first = 0;
  #last = 0;

  add(path: string): void {
    this.#last = performance.now();
    if (this.#events++ === 0) this.#first = this.#last;
    this.paths.add(path);
  }

  /** Systems drop events in a burst, so its paths cannot be taken for all that changed. */
  get isBurst(): boolean {
    return this.#events > BURST_EVENTS;
  }

  /** Milliseconds still to wait. Editors empty a file or move it away before they write it. */
  delay(wasSource: (path: string) => boolean): number {
    const looksUnfinished = (path: string) => {
      try {
        const stats = statSync(path, { throwIfNoEntry: false });
        return stats ? stats.size === 0 || stats.size > LARGE_BYTES : wasSource(path);
      } catch {
        return false;
      }
    };
    if (this.#events === 0) return 0;
    const quiet = this.isBurst || [...this.paths].some(looksUnfinished) ? PATIENT_MS : QUIET_MS;
    return Math.max(0, Math.min(this.#last + quiet, this.#first + LONGEST_WAIT_MS) - performance.now());
  }
}
