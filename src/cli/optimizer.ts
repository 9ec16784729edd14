import { once } from '../base/once.ts';
import type { BuildEvent } from '../index.ts';

const LATER = '--invocation-count-for-maglev=5000 --invocation-count-for-turbofan=30000';

const postpone = once(() => process.getBuiltinModule('node:v8').setFlagsFromString(LATER));

/**
 * V8 optimises a function after a few hundred calls, counting on an idle core to do it. A build has none, and each of
 * its threads pays again, so it waits ten times as long. Code cached under other flags is compiled again, Node's own
 * included, which is why this waits until a thread is at work. The flags are the whole process's: it is not for the library.
 */
export function postponeOptimizing(event: BuildEvent): void {
  if (event.kind === 'span' && event.thread > 0) postpone();
}
