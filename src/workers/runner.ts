import {
  type Ask,
  type Assignment,
  clock,
  type FromRunner,
  fromFailure,
  type Hunger,
  type Perform,
  type Settled,
  settle,
  type ToRunner,
} from './protocol.ts';

export interface RunnerLink {
  send(message: FromRunner): void;
  /** Told which task has the thread, so that a crash or hang can be laid at its door, and whether that is in doubt. */
  onActive?(task: number, inDoubt: boolean): void;
  /** Told whether anything can still happen here without a new message from the pool. */
  onSelfReliant?(selfReliant: boolean): void;
}

interface Started {
  assignment: Assignment;
  unanswered: number;
}

/** Any of several running tasks can take the thread unannounced, when a timer or a file that it awaits is ready. */
const areRivals = (running: Started[]) => running.length > 1 && running.some(({ assignment }) => assignment.guarded);

/** Runs tasks on its own thread, one at a time, and starts the next whenever the others are all waiting. */
export class Runner {
  readonly #perform: Perform<never, never, unknown>;
  readonly #link: RunnerLink;
  readonly #inbox: Assignment[] = [];
  readonly #started = new Set<Started>();
  readonly #waiting = new Map<number, { task: Started; keepSlot: boolean; resume(settled: Settled): void }>();
  #setup: unknown;
  #finished: FromRunner['finished'] = [];
  #questions: FromRunner['questions'] = [];
  #reported = '';
  #received = 0;
  #refillAt = 0;
  #nextQuestion = 0;
  #keepingSlot = 0;
  #guardedStarted = 0;
  #scheduled = false;
  #lastReport = 0;

  constructor(perform: Perform<never, never, unknown>, link: RunnerLink) {
    this.#perform = perform;
    this.#link = link;
  }

  receive({ setup, tasks, answers }: ToRunner): void {
    if (setup) this.#setup = setup;
    if (tasks) {
      const firstOrdinary = this.#inbox.findIndex(({ urgent }) => !urgent);
      this.#inbox.splice(tasks[0].urgent && firstOrdinary >= 0 ? firstOrdinary : this.#inbox.length, 0, ...tasks);
      this.#received += tasks.length;
      this.#refillAt = tasks.length >> 1;
    }
    for (const { id, settled } of answers ?? []) {
      // A task that may hang resumes in a turn of its own, so that it is known which one did.
      if (this.#waiting.get(id)?.task.assignment.guarded) setImmediate(() => this.#resume(id, settled));
      else this.#resume(id, settled);
    }
    this.#schedule();
  }

  #resume(question: number, settled: Settled): void {
    const waiting = this.#waiting.get(question);
    if (!waiting) return;
    this.#waiting.delete(question);
    if (waiting.keepSlot) this.#keepingSlot--;
    else waiting.task.unanswered--;
    this.#link.onActive?.(waiting.task.assignment.id, this.#guardedStarted > 0 && areRivals(this.#running()));
    waiting.resume(settled);
    this.#schedule();
  }

  /** A turn of the event loop lets messages in, and gathers the questions that a task asks together. */
  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    setImmediate(() => {
      this.#scheduled = false;
      this.#advance();
    });
  }

  #running(): Started[] {
    return [...this.#started].filter(({ unanswered }) => unanswered === 0);
  }

  #advance(): void {
    const running = this.#running();
    const next = running.length === 0 ? this.#inbox.shift() : undefined;
    const active = next ?? (running.find(({ assignment }) => assignment.guarded) ?? running[0])?.assignment;
    this.#report(active ? (this.#inbox.length <= this.#refillAt ? 'soon' : 'no') : 'now', active?.guarded);
    this.#link.onSelfReliant?.(!!active?.guarded && this.#keepingSlot === 0);
    if (active) this.#link.onActive?.(active.id, areRivals(running));
    if (next) void this.#start(next);
  }

  /** Results travel in batches, but never sit here for long, nor behind a task that may bring the thread down. */
  #report(hunger: Hunger, atRisk = false): void {
    const state = `${hunger} ${this.#received}`;
    const now = performance.now();
    const due = this.#finished.length > 0 && (atRisk || hunger === 'now' || now - this.#lastReport > 5);
    if (!due && state === this.#reported && this.#questions.length === 0) return;
    const message = { finished: this.#finished, questions: this.#questions, hunger, received: this.#received };
    [this.#finished, this.#questions, this.#reported, this.#lastReport] = [[], [], state, now];
    this.#link.send(message);
  }

  async #start(assignment: Assignment): Promise<void> {
    const task = { assignment, unanswered: 0 };
    const ask: Ask<unknown> = (question, { keepSlot = false } = {}) =>
      new Promise((resolve, reject) => {
        const id = this.#nextQuestion++;
        const resume = (settled: Settled) =>
          'value' in settled ? resolve(settled.value) : reject(fromFailure(settled.failure));
        this.#waiting.set(id, { task, keepSlot, resume });
        this.#questions.push({ id, task: assignment.id, question });
        if (keepSlot) this.#keepingSlot++;
        else task.unanswered++;
        this.#schedule();
      });
    this.#started.add(task);
    if (assignment.guarded) this.#guardedStarted++;
    const start = clock();
    const settled = await settle(this.#perform(this.#setup as never, assignment.work as never, ask));
    this.#started.delete(task);
    if (assignment.guarded) this.#guardedStarted--;
    this.#finished.push({ id: assignment.id, settled, start, end: clock() });
    this.#schedule();
  }
}
