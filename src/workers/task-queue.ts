export interface Queued {
  /** Roughly the bytes it reads. */
  weight: number;
  /** Others wait for it, holding memory, so it goes before new work. */
  urgent: boolean;
  /** It runs code that may crash or hang, so it never runs on the calling thread. */
  guarded: boolean;
}

/** What a task weighs before its bytes are counted. */
export const TASK_WEIGHT = 1 << 12;

const BATCH_WEIGHT = 1 << 18;
const BATCH_TASKS = 48;

class Lane<T> {
  #items: (T | undefined)[] = [];
  #head = 0;

  get first(): T | undefined {
    return this.#items[this.#head];
  }

  push(item: T): void {
    this.#items.push(item);
  }

  shift(): void {
    this.#items[this.#head++] = undefined;
    if (this.#head === this.#items.length) [this.#items, this.#head] = [[], 0];
  }
}

/** Tasks in the order they came, urgent ones first. */
export class TaskQueue<T extends Queued> {
  length = 0;
  weight = 0;
  readonly #lanes = [0, 1, 2, 3].map(() => new Lane<T>());
  /** While set, only urgent tasks are given out. */
  holdingBack = false;

  get hasGuarded(): boolean {
    return !!(this.#lanes[0].first ?? this.#lanes[2].first);
  }

  push(task: T): void {
    this.#lanes[(task.urgent ? 0 : 2) + (task.guarded ? 0 : 1)].push(task);
    this.length++;
    this.weight += task.weight;
  }

  /** Empties the queue. */
  drain(): T[] {
    this.holdingBack = false;
    const tasks: T[] = [];
    while (this.length > 0) tasks.push(...this.take(BATCH_TASKS, true));
    return tasks;
  }

  /** Up to `limit` tasks of one kind: many if they are light, else one. */
  take(limit: number, guardedToo: boolean): T[] {
    const open = this.holdingBack ? this.#lanes.slice(0, 2) : this.#lanes;
    const lane = open.find(({ first }) => first && (guardedToo || !first.guarded));
    const batch: T[] = [];
    let weight = 0;
    while (lane?.first && batch.length < Math.min(limit, BATCH_TASKS) && weight < BATCH_WEIGHT) {
      batch.push(lane.first);
      weight += lane.first.weight;
      lane.shift();
    }
    this.length -= batch.length;
    this.weight -= weight;
    return batch;
  }
}
