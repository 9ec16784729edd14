export interface Queued {
  /** Roughly the bytes it reads. */
  weight: number;
  /** Others wait for it, holding memory, so it goes before new work. */
  urgent: boolean;
  /** Others are going to wait for it, so it goes before them. */
  early?: boolean;
  /** It runs code that may crash or hang, so it never runs on the calling thread. */
  guarded: boolean;
}

/** What a task weighs before its bytes are counted. */
export const TASK_WEIGHT = 1 << 12;

const BATCH_WEIGHT = 1 << 18;
const BATCH_TASKS = 48;
const FEW_WEIGHT = 1 << 16;

class Lane<T> {
  #items: (T | undefined)[] = [];
  #head = 0;

  get first(): T | undefined {
    return this.#items[this.#head];
  }

  push(item: T): void {
    if (this.#head > 0 && this.#head === this.#items.length) [this.#items, this.#head] = [[], 0];
    this.#items.push(item);
  }

  shift(): T {
    const item = this.#items[this.#head] as T;
    this.#items[this.#head++] = undefined;
    return item;
  }

  pop(): T {
    return this.#items.pop() as T;
  }
}

/** Tasks in the order they came, urgent ones first and early ones next. */
export class TaskQueue<T extends Queued> {
  length = 0;
  weight = 0;
  /** For each of those three ranks, the guarded tasks and then the others. */
  readonly #lanes = [0, 1, 2, 3, 4, 5].map(() => new Lane<T>());
  /** While set, only urgent tasks are given out. */
  holdingBack = false;

  get hasGuarded(): boolean {
    return !!(this.#lanes[0].first ?? this.#lanes[2].first ?? this.#lanes[4].first);
  }

  push(task: T): void {
    this.#lanes[(task.urgent ? 0 : task.early ? 2 : 4) + (task.guarded ? 0 : 1)].push(task);
    this.length++;
    this.weight += task.weight;
  }

  /** Empties the queue. */
  drain(): T[] {
    this.holdingBack = false;
    const tasks: T[] = [];
    while (this.length > 0) tasks.push(...this.take(BATCH_TASKS));
    return tasks;
  }

  /** Up to `limit` tasks of one kind: many if they are light, else one. */
  take(limit: number): T[] {
    const lane = this.#open().find(({ first }) => first);
    const batch: T[] = [];
    for (let weight = 0; lane?.first && batch.length < Math.min(limit, BATCH_TASKS) && weight < BATCH_WEIGHT;) {
      weight += lane.first.weight;
      batch.push(this.#leaving(lane.shift()));
    }
    return batch;
  }

  /**
   * For the calling thread: tasks that are not guarded, and few enough to be over soon. Heavy tasks come first, so if
   * the next weighs over `heaviest` and is not urgent, they are taken from the other end.
   */
  takeFew(limit: number, heaviest: number): T[] {
    const lane = this.#open().find(({ first }) => first && !first.guarded);
    if (!lane?.first) return [];
    if (lane.first.urgent) return [this.#leaving(lane.shift())];
    const fromEnd = lane.first.weight > heaviest;
    const batch: T[] = [];
    do batch.push(this.#leaving(fromEnd ? lane.pop() : lane.shift()));
    while (lane.first && batch.length < limit && (batch.length + 1) * batch[batch.length - 1].weight < FEW_WEIGHT);
    return batch;
  }

  #open(): Lane<T>[] {
    return this.holdingBack ? this.#lanes.slice(0, 2) : this.#lanes;
  }

  #leaving(task: T): T {
    this.length--;
    this.weight -= task.weight;
    return task;
  }
}
