// A build is over in a second or so, and its threads already fill the cores. By default, Node 20 spends a third of that
// time optimising code that will hardly run again. These flags make it wait for code that is truly hot, and inline less.
// Later versions of V8 have another tier in between.
//
// Under other flags than it started with, V8 refuses compiled code, Node's own included, and a thread takes twice as
// long to start. So the flags are set only once there are threads, and while none is starting.

const TUNED = '--interrupt-budget=500000 --max-inlined-bytecode-size-cumulative=200';
const DEFAULTS = '--interrupt-budget=67584 --max-inlined-bytecode-size-cumulative=920';

/** How many threads are starting, in shared memory. Absent unless V8 is to be tuned. */
export type Starting = Int32Array | undefined;

let starting: Starting;
let mayBeTuned = false;

const setFlags = (flags: string) => process.getBuiltinModule('node:v8').setFlagsFromString(flags);

/** The flags are for the whole process, so only the CLI allows them. */
export function allowTuning(): void {
  if (process.versions.v8.startsWith('11.')) starting = new Int32Array(new SharedArrayBuffer(4));
}

/** Called before a thread is started. That thread passes the result to `threadStarted`. */
export function threadStarting(): Starting {
  if (starting && Atomics.add(starting, 0, 1) === 0 && mayBeTuned) setFlags(DEFAULTS);
  mayBeTuned = true;
  return starting;
}

export function threadStarted(count: Starting): void {
  if (count && Atomics.sub(count, 0, 1) === 1) setFlags(`${TUNED} ${process.env.XF ?? ''}`);
}
