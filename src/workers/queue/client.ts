import type { Queue, QueueEvents } from 'bullmq';
import type { Redis } from 'ioredis';
import { loadBullmq, type Order, parseQueueAddress, queueName } from './connection.ts';

const CHECK_MS = 500;
/** With workers connected but no order finished for this long, they are taken to be stuck. */
const STUCK_MS = 300_000;
const JOB_OPTIONS = {
  attempts: 3,
  backoff: { type: 'exponential', delay: 200 },
  removeOnComplete: true,
  removeOnFail: true,
};

interface Line {
  queue: Queue<Order>;
  events: QueueEvents;
  orders: Map<string, { order: Order; settle(done: boolean): void }>;
  /** Whether anyone is working on this queue. */
  staffed: Promise<boolean>;
  /** When it last had a worker, and when it last finished an order. */
  lastStaffed: number;
  lastProgress: number;
  checking: boolean;
}

/** A build's end of the queue. BullMQ schedules and retries; this only notices when waiting has become pointless. */
export class QueueClient {
  warning?: string;
  readonly #bullmq: Awaited<ReturnType<typeof loadBullmq>>;
  readonly #address: ReturnType<typeof parseQueueAddress>;
  readonly #patienceMs: number;
  readonly #lines = new Map<string, Line>();
  readonly #connections: Redis[] = [];
  readonly #timer = setInterval(() => this.#check(), CHECK_MS);
  #reached = false;

  private constructor(
    bullmq: Awaited<ReturnType<typeof loadBullmq>>,
    address: ReturnType<typeof parseQueueAddress>,
    timeout: number,
  ) {
    this.#bullmq = bullmq;
    this.#address = address;
    this.#patienceMs = timeout * 1000;
  }

  /** `timeout` is how many seconds the queue, or all its workers, may be away. */
  static async open(address: string, timeout: number): Promise<QueueClient> {
    const parsed = parseQueueAddress(address);
    return new QueueClient(await loadBullmq(), parsed, timeout);
  }

  /** Whether there are workers with this code. */
  hasWorkers(identity: string): Promise<boolean> {
    return this.#lineFor(identity).staffed;
  }

  /** True once a worker has put the result in the shared cache; false if the caller had better do it itself. */
  async submit(identity: string, order: Order): Promise<boolean> {
    const line = this.#lineFor(identity);
    if (!(await line.staffed)) return false;
    if (line.orders.size === 0) line.lastProgress = line.lastStaffed = performance.now();
    return new Promise((settle) => {
      line.orders.set(order.key, { order, settle });
      this.#add(line, order).catch(() => {});
    });
  }

  close(): void {
    clearInterval(this.#timer);
    for (const { queue, events } of this.#lines.values())
      for (const end of [queue, events]) end.close().catch(() => {});
    for (const connection of this.#connections) connection.disconnect();
  }

  /** The key is the job's id, so equal steps from any number of builds are one job. */
  #add({ queue }: Line, order: Order): Promise<unknown> {
    return queue.add(order.step, order, { ...JOB_OPTIONS, jobId: order.key });
  }

  #lineFor(identity: string): Line {
    const known = this.#lines.get(identity);
    if (known) return known;
    const { Queue, QueueEvents, Redis } = this.#bullmq;
    const connection = new Redis(this.#address.connection).on('error', () => {});
    this.#connections.push(connection);
    const queue = new Queue<Order>(queueName(identity), { connection }).on('error', () => {});
    const events = new QueueEvents(queueName(identity), { connection: this.#address.connection }).on('error', () => {});
    const counted = Promise.all([queue.getWorkersCount(), events.waitUntilReady()]).then(([count]) => {
      this.#reached = true;
      return count > 0;
    });
    const unreachable = new Promise<boolean>((resolve) => setTimeout(resolve, this.#patienceMs, false).unref());
    const staffed = Promise.race([counted.catch(() => false), unreachable]).then((found) => {
      if (!found)
        this.#warn(
          this.#reached ? 'has no worker with these versions of Kiln, Node and the plugins' : 'cannot be reached',
        );
      return found;
    });
    const line: Line = { queue, events, orders: new Map(), staffed, lastStaffed: 0, lastProgress: 0, checking: false };
    const settle = (key: string, done: boolean) => {
      line.lastProgress = performance.now();
      line.orders.get(key)?.settle(done);
      line.orders.delete(key);
    };
    events.on('completed', ({ jobId }) => settle(jobId, true)).on('failed', ({ jobId }) => settle(jobId, false));
    this.#lines.set(identity, line);
    return line;
  }

  #warn(trouble: string): void {
    this.warning ??= `the queue ${this.#address.name} ${trouble}, so the work was done here`;
  }

  #check(): void {
    const now = performance.now();
    for (const line of this.#lines.values()) {
      if (line.orders.size === 0) continue;
      if (now - line.lastStaffed > this.#patienceMs || now - line.lastProgress > STUCK_MS) {
        this.#warn('or its workers went away');
        line.staffed = Promise.resolve(false);
        for (const { settle } of line.orders.values()) settle(false);
        line.orders.clear();
      } else if (!line.checking) {
        line.checking = true;
        this.#refresh(line)
          .catch(() => {})
          .finally(() => {
            line.checking = false;
          });
      }
    }
  }

  /** A queue that restarts may lose its jobs. Adding one that is still there does nothing. */
  async #refresh(line: Line): Promise<void> {
    if ((await line.queue.getWorkersCount()) > 0) line.lastStaffed = performance.now();
    if (performance.now() - line.lastProgress < CHECK_MS * 2) return;
    await Promise.all([...line.orders.values()].map(({ order }) => this.#add(line, order)));
  }
}
