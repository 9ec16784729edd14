import { type WatchOptions, watch } from '../../index.ts';
import { defineCommand } from '../command.ts';
import type { Terminal } from '../terminal.ts';

/** Reports each build as `kiln build` would. Under `--json`, that is one line for each. */
export function reportTo(terminal: Terminal): WatchOptions {
  return {
    onEvent: terminal.onEvent,
    onResult(result) {
      const changes = result.changes.filter(({ outcome }) => outcome !== 'failed');
      if (changes.length <= 3 && !terminal.verbose)
        for (const { outcome, key } of changes) terminal.say(`${outcome} ${key}`);
      terminal.result(terminal.summarize(result));
    },
    onError(diagnostic) {
      terminal.diagnostic(diagnostic);
      terminal.result({ cooked: 0, restored: 0, unchanged: 0, removed: 0, failed: 0, diagnostics: [diagnostic] });
    },
  };
}

/** A build that is cut short is repaired by the next, so there is nothing to wait for. */
export function untilStopped(): Promise<boolean> {
  return new Promise((stop) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop(true));
  });
}

export default defineCommand({
  summary: 'Build, and again whenever a file changes',
  async run({ project, terminal }) {
    await watch({ ...project, ...reportTo(terminal) });
    terminal.say('watching for changes (Ctrl-C stops)');
    return untilStopped();
  },
});
