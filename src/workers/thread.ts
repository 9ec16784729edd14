import { messageOf } from '../base/errors.ts';
import { compactPlainData } from '../cache/plain-data.ts';
import type { FromRunner, Perform, ToRunner } from './protocol.ts';
import { Runner } from './runner.ts';

/** An idle build does not load it. */
const threads = () => process.getBuiltinModule('node:worker_threads');

interface ThreadData {
  /** The id of the task that last had the thread, then 1 if another may have taken it since. */
  active: Int32Array;
  data: unknown;
}

/** The pool's end of a thread that cooks. */
export interface Thread {
  /** The buffers in `moved` are handed over, not copied. */
  post(message: ToRunner, moved?: ArrayBuffer[]): void;
  activeTask(): number;
  activeInDoubt(): boolean;
  /** An idle thread must not keep the process alive. */
  setBusy(busy: boolean): void;
  stop(): Promise<unknown>;
}

export interface ThreadEvents {
  onMessage(message: FromRunner): void;
  onExit(cause: string): void;
}

export function startThread(script: string, data: unknown, events: ThreadEvents): Thread {
  const active = new Int32Array(new SharedArrayBuffer(8));
  const { Worker } = threads();
  const worker = new Worker(script, { workerData: { active, data } satisfies ThreadData, execArgv: [] });
  let cause: string | undefined;
  worker.on('message', events.onMessage);
  worker.on('error', (error) => {
    cause = `crashed its thread: ${messageOf(error)}`;
  });
  worker.on('exit', (code) => {
    const silent = code === 0 || code === 13;
    events.onExit(
      cause ??
        (silent
          ? 'never finished: it ended its thread, or awaits something that cannot happen'
          : `ended its thread with code ${code}`),
    );
  });
  return {
    post: (message, moved) => worker.postMessage(message, moved),
    activeTask: () => Atomics.load(active, 0),
    activeInDoubt: () => Atomics.load(active, 1) === 1,
    setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
    stop: () => worker.terminate(),
  };
}

/** The thread's own end. `prepare` gets the data given to `startThread`. */
export async function serveThread(prepare: (data: never) => Promise<Perform<never, never, unknown>>): Promise<void> {
  const { parentPort: port, workerData } = threads();
  if (!port) throw new Error('this script only runs as a worker thread');
  // Standard output is for results; what plugins print goes with the messages.
  process.stdout.write = process.stderr.write.bind(process.stderr);
  const { active, data } = workerData as ThreadData;
  const runner = new Runner(await prepare(data as never), {
    send(message) {
      const copies: ArrayBuffer[] = [];
      for (const asked of message.questions) asked.question = compactPlainData(asked.question, copies);
      port.postMessage(message, copies);
    },
    onActive(task, inDoubt) {
      Atomics.store(active, 0, task);
      Atomics.store(active, 1, Number(inDoubt));
    },
    // With the port let go, a plugin that awaits nothing ends the thread at once instead of waiting out its time.
    onSelfReliant: (selfReliant) => (selfReliant ? port.unref() : port.ref()),
  });
  port.on('message', (message: ToRunner) => runner.receive(message));
}
