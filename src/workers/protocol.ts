import { codeOf, diagnose, KilnError } from '../base/errors.ts';

/** An error in a form that crosses threads. */
export interface Failure {
  message: string;
  file?: string;
  line?: number;
  code?: string;
}

export function toFailure(error: unknown): Failure {
  const { message, file, line } = diagnose(error, '');
  return { message, file: file || undefined, line, code: codeOf(error) };
}

export function fromFailure({ message, file, line, code }: Failure): KilnError {
  return Object.assign(new KilnError(message, { file, line }), { code });
}

export type Settled = { value: unknown } | { failure: Failure };

export function settle(promise: Promise<unknown>): Promise<Settled> {
  return promise.then(
    (value) => ({ value }),
    (error) => ({ failure: toFailure(error) }),
  );
}

/** The `code` of the error that tasks end with when their pool is closed. */
export const CLOSED = 'KILN_CLOSED';

/** The `code` of an error that another run might not meet: a time limit, a lost thread, a killed program. */
export const INTERRUPTED = 'KILN_INTERRUPTED';

export const interruption = (message: string): KilnError => fromFailure({ message, code: INTERRUPTED });

/** What a task can ask of the thread that gave it out. While it waits, its slot is free, unless it keeps it. */
export type Ask<Question> = (question: Question, options?: { keepSlot?: boolean }) => Promise<unknown>;

/** Does the work, on whichever thread. `setup` is the same object for all tasks of one build. */
export type Perform<Setup, Work, Question> = (setup: Setup, work: Work, ask: Ask<Question>) => Promise<unknown>;

export interface Assignment {
  id: number;
  work: unknown;
  urgent: boolean;
  guarded: boolean;
}

export interface ToRunner {
  setup?: unknown;
  tasks?: Assignment[];
  answers?: { id: number; settled: Settled }[];
}

/** `soon`: a runner is on its last tasks. `now`: it has nothing to run. */
export type Hunger = 'no' | 'soon' | 'now';

export interface FromRunner {
  finished: { id: number; settled: Settled; start: number; end: number }[];
  questions: { id: number; task: number; question: unknown }[];
  hunger: Hunger;
  /** How many tasks it had been given when it said so. */
  received: number;
}

export const clock = (): number => performance.timeOrigin + performance.now();
