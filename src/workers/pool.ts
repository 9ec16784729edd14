import { compactPlainData } from '../cache/plain-data.ts';
import {
  CLOSED,
  type FromRunner,
  fromFailure,
  type Hunger,
  interruption,
  type Perform,
  settle,
  type ToRunner,
} from './protocol.ts';
import { Runner } from './runner.ts';
import { type Queued, TASK_WEIGHT, TaskQueue } from './task-queue.ts';
import { startThread, type Thread } from './thread.ts';

export interface PoolOptions {
  /** How many tasks run at once. */
  size: number;
  /** Runs tasks on the calling thread. Without it, that thread only hands them out. */
  perform?: Perform<never, never, unknown>;
  /** A script that calls `serveThread`, and the data for it. */
  script: string;
  data: unknown;
  /** Seconds for which a guarded task may hold its thread. */
  timeout: number;
}

export interface Task<Question = never> extends Queued {
  setup: object;
  work: unknown;
  answer?(question: Question): Promise<unknown>;
}

export interface Finished<T> {
  value: T;
  thread: number;
  start: number;
  end: number;
}

interface Pending extends Task {
  id: number;
  unanswered: number;
  /** How many threads have died while holding it. */
  crashes: number;
  resolve(finished: Finished<unknown>): void;
  reject(error: Error): void;
}

interface Slot {
  number: number;
  /** Absent for the calling thread. */
  thread?: Thread;
  post: Thread['post'];
  held: Map<number, Pending>;
  answers: NonNullable<ToRunner['answers']>;
  setup?: object;
  hunger: Hunger;
  sent: number;
  /** It takes no more tasks. */
  retired: boolean;
  watched?: { task: Pending; since: number };
}

// A thread costs about 40 ms to start, so little work is done sooner without one.
const THREAD_WORTHY_WEIGHT = 1 << 17;
const THREAD_WORTHY_MS = 15;
/** The calling thread stops cooking once a task keeps it from feeding the others for this long. */
const BLOCKING_MS = 400;
/** With more threads than this, feeding them is work enough. */
const MOST_THREADS_BESIDE_CALLER = 3;

/** The weight of the tasks that a slot can get on with. */
const backlogOf = ({ held }: Slot) =>
  held.values().reduce((sum, { weight, unanswered }) => sum + (unanswered === 0 ? weight : 0), 0);

const closedError = () => fromFailure({ message: 'the project was closed', code: CLOSED });

/** Runs tasks on this thread and on worker threads, which start only when there is work for them. */
export class Pool {
  readonly #options: PoolOptions;
  readonly #queue = new TaskQueue<Pending>();
  readonly #slots = new Set<Slot>();
  readonly #caller?: Slot;
  /** Tasks that may have brought a thread down, each waiting for one to itself. */
  readonly #suspects: Pending[] = [];
  #nextTask = 1;
  #nextThread = 1;
  #scheduled = false;
  #busySince = 0;
  #expected = 0;
  #watchdog?: NodeJS.Timeout;
  #secondLook?: NodeJS.Timeout;
  #closed = false;

  constructor(options: PoolOptions) {
    this.#options = options;
    if (!options.perform) return;
    const runner = new Runner(options.perform, { send: (message) => this.#receive(caller, message) });
    const caller = this.#addSlot(0, (message) => runner.receive(message));
    this.#caller = caller;
  }

  run<T, Question = never>(task: Task<Question>): Promise<Finished<T>> {
    if (this.#closed) return Promise.reject(closedError());
    if (this.#queue.length === 0) this.#busySince = performance.now();
    if (task.guarded) this.#watchdog ??= setInterval(() => this.#watch(), 250).unref();
    return new Promise<Finished<unknown>>((resolve, reject) => {
      this.#queue.push({ ...task, id: this.#nextTask++, unanswered: 0, crashes: 0, resolve, reject });
      this.#schedule();
    }) as Promise<Finished<T>>;
  }

  /** Stops or resumes giving out tasks that are not urgent. */
  holdBack(holding: boolean): void {
    if (holding !== this.#queue.holdingBack) this.#schedule();
    this.#queue.holdingBack = holding;
  }

  /** Says that a task of this many bytes is on its way. After enough of them, one thread starts ahead of need. */
  expect(bytes: number): void {
    this.#expected += Math.min(bytes + TASK_WEIGHT, THREAD_WORTHY_WEIGHT / 2);
    if (this.#expected > THREAD_WORTHY_WEIGHT) this.startOne();
  }

  /** Starts a thread ahead of need, unless there is one. */
  startOne(): void {
    const isAlone = this.#slots.size === (this.#caller ? 1 : 0) && this.#slots.size < this.#options.size;
    if (isAlone && !this.#closed) this.#addThread();
  }

  /** Starts every thread ahead of need. */
  warm(): void {
    while (this.#working().length < this.#options.size) this.#addThread();
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearInterval(this.#watchdog);
    const slots = [...this.#slots];
    this.#slots.clear();
    const held = slots.flatMap((slot) => [...slot.held.values()]);
    for (const task of [...held, ...this.#suspects.splice(0), ...this.#queue.drain()]) task.reject(closedError());
    await Promise.all(slots.map(({ thread }) => thread?.stop()));
  }

  #working(): Slot[] {
    return [...this.#slots].filter(({ retired }) => !retired);
  }

  #threads(): Slot[] {
    return this.#working().filter(({ thread }) => thread);
  }

  #addSlot(number: number, post: Slot['post']): Slot {
    const slot: Slot = { number, post, held: new Map(), answers: [], hunger: 'now', sent: 0, retired: false };
    this.#slots.add(slot);
    return slot;
  }

  #addThread(): Slot {
    const thread = startThread(this.#options.script, this.#options.data, {
      onMessage: (message) => this.#receive(slot, message),
      onExit: (cause) => this.#recover(slot, cause),
    });
    const slot = this.#addSlot(this.#nextThread++, thread.post);
    slot.thread = thread;
    thread.setBusy(false);
    return slot;
  }

  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    // Not a microtask: tasks that are submitted together should be seen together.
    process.nextTick(() => {
      this.#scheduled = false;
      this.#dispatch();
    });
  }

  #dispatch(): void {
    for (const slot of this.#slots) if (slot.answers.length > 0) slot.post({ answers: slot.answers.splice(0) });
    const queue = this.#queue;
    const { size } = this.#options;
    const share = () => Math.ceil(queue.length / (size * 3));
    const feed = (slot: Slot) => this.#assign(slot, queue.take(share()));
    const feedCaller = (heaviest: number) => {
      const caller = this.#caller;
      if (caller?.hunger === 'now' && !caller.retired) this.#assign(caller, queue.takeFew(share(), heaviest));
    };

    // Of a few tasks, this thread takes the heaviest, since it is ready soonest.
    if (queue.length <= size * 2) feedCaller(Number.POSITIVE_INFINITY);
    for (const slot of this.#threads()) if (slot.hunger === 'now') feed(slot);
    while (this.#needsThread()) feed(this.#addThread());
    // While this thread cooks, it feeds no other. So they get their next tasks early, up to their share of all that is
    // left, and it takes no task that would outlast what they hold.
    for (const slot of this.#threads()) {
      if (slot.hunger === 'soon' && queue.length >= size && backlogOf(slot) * size < queue.weight) feed(slot);
    }
    feedCaller(Math.min(...this.#threads().map(backlogOf)));
    this.#isolateSuspects();
    // A light task may turn out slow, as an outside program is, and send no message that would bring us back here.
    if (queue.length > 0 && performance.now() - this.#busySince <= THREAD_WORTHY_MS) {
      this.#secondLook ??= setTimeout(() => {
        this.#secondLook = undefined;
        this.#schedule();
      }, THREAD_WORTHY_MS).unref();
    }
  }

  /** A suspect that waits for another asset does not count against the limit: that asset may be a suspect too. */
  #isolateSuspects(): void {
    if (this.#suspects.length === 0) return;
    const busy = [...this.#slots].filter(
      ({ thread, retired, held }) => thread && retired && [...held.values()].some(({ unanswered }) => unanswered === 0),
    );
    for (const task of this.#suspects.splice(0, this.#options.size - busy.length)) {
      const alone = this.#addThread();
      alone.retired = true;
      this.#assign(alone, [task]);
    }
  }

  #needsThread(): boolean {
    const queue = this.#queue;
    const caller = this.#caller;
    if (queue.length === 0) return false;
    const threads = this.#threads().length;
    if (caller && (queue.hasGuarded || threads >= MOST_THREADS_BESIDE_CALLER)) caller.retired = true;
    if (!caller || caller.retired) return threads < this.#options.size;
    const worthy = queue.weight >= THREAD_WORTHY_WEIGHT || performance.now() - this.#busySince > THREAD_WORTHY_MS;
    return worthy && threads < this.#options.size - 1;
  }

  #assign(slot: Slot, tasks: Pending[]): void {
    if (tasks.length === 0) return;
    const { setup } = tasks[0];
    for (const task of tasks) slot.held.set(task.id, task);
    slot.sent += tasks.length;
    // A thread that is still starting cannot ask for more, so it is taken to be on its last task.
    slot.hunger = slot.thread && !slot.setup ? 'soon' : 'no';
    slot.thread?.setBusy(true);
    const copies: ArrayBuffer[] = [];
    const assignments = tasks.map(({ id, work, urgent, guarded }) => {
      return { id, work: slot.thread && urgent ? compactPlainData(work, copies) : work, urgent, guarded };
    });
    slot.post({ setup: slot.setup === setup ? undefined : setup, tasks: assignments }, copies);
    slot.setup = setup;
  }

  #receive(slot: Slot, { finished, questions, hunger, received }: FromRunner): void {
    if (!this.#slots.has(slot)) return;
    if (received === slot.sent) slot.hunger = hunger;
    for (const { id, task: asker, question } of questions) {
      const task = slot.held.get(asker);
      if (!task?.answer) continue;
      task.unanswered++;
      void settle(task.answer(question as never)).then((settled) => {
        if (!this.#slots.has(slot)) return;
        task.unanswered--;
        slot.answers.push({ id, settled });
        this.#schedule();
      });
    }
    for (const { id, settled, start, end } of finished) {
      const task = slot.held.get(id);
      slot.held.delete(id);
      if ('value' in settled) task?.resolve({ value: settled.value, thread: slot.number, start, end });
      else task?.reject(fromFailure(settled.failure));
      const blocked = slot === this.#caller && task?.urgent && end - start > BLOCKING_MS;
      if (blocked && this.#options.size > 1 && this.#queue.length > this.#options.size * 2) slot.retired = true;
    }
    if (slot.thread && slot.held.size === 0) {
      if (slot.retired) this.#drop(slot);
      else slot.thread.setBusy(false);
    }
    this.#schedule();
  }

  #drop(slot: Slot): Pending[] {
    this.#slots.delete(slot);
    void slot.thread?.stop();
    return [...slot.held.values()].map((task) => ({ ...task, unanswered: 0 }));
  }

  /** A thread died or hangs. A task is blamed only once it has also brought down a thread that it had to itself. */
  #recover(slot: Slot, cause: string): void {
    if (!this.#slots.has(slot)) return;
    const active = slot.thread?.activeTask();
    for (const task of this.#drop(slot)) {
      if (slot.retired) task.reject(interruption(`the plugin ${cause}`));
      else if (task.id !== active && task.crashes++ < 2) this.#queue.push(task);
      else this.#suspects.push(task);
    }
    this.#schedule();
  }

  #watch(): void {
    const { timeout } = this.#options;
    for (const slot of this.#slots) {
      const active = slot.thread?.activeTask();
      const inDoubt = slot.thread?.activeInDoubt();
      const running = [...slot.held.values()].filter(({ unanswered }) => unanswered === 0);
      const task = running.find(({ id }) => id === active) ?? running[0];
      if (!active || !task || !(task.guarded || inDoubt)) slot.watched = undefined;
      else if (slot.watched?.task !== task) slot.watched = { task, since: performance.now() };
      else if (performance.now() - slot.watched.since > timeout * 1000) {
        const cause = `was stopped after ${timeout} s; if it needs longer, raise plugin_timeout`;
        if (!inDoubt) {
          slot.held.delete(task.id);
          task.reject(interruption(`the plugin ${cause}`));
        }
        this.#recover(slot, cause);
      }
    }
  }
}
