import { loadBullmq, type Order, parseQueueAddress, queueName } from './connection.ts';

export interface ConsumerOptions {
  address: string;
  /** Of each plugin's code that is installed here. */
  identities: string[];
  concurrency: number;
  fulfil(order: Order, identity: string): Promise<void>;
  say(text: string): void;
}

/** A killed worker's job is given to another once its lock has lapsed. */
const LOCK_MS = 8000;
const STALL_CHECK_MS = 2000;

/** Takes orders from the queue until the returned function is called. It outlasts restarts of the queue. */
export async function consume({
  address,
  identities,
  concurrency,
  fulfil,
  say,
}: ConsumerOptions): Promise<() => Promise<void>> {
  const { connection, name } = parseQueueAddress(address);
  const { Worker } = await loadBullmq();
  let connected: boolean | undefined;
  const report = (now: boolean, cause?: string) => {
    if (now !== connected) say(now ? `taking jobs from ${name}` : `cannot reach ${name} (${cause}); trying again`);
    connected = now;
  };
  const options = {
    connection,
    concurrency,
    lockDuration: LOCK_MS,
    stalledInterval: STALL_CHECK_MS,
    maxStalledCount: 3,
    drainDelay: 1,
    runRetryDelay: 500,
  };
  const workers = identities.map((identity) =>
    new Worker<Order>(queueName(identity), ({ data }) => fulfil(data, identity), options)
      .on('error', (error: NodeJS.ErrnoException) => report(false, error.code ?? error.message.split(' ')[0]))
      .on('active', () => report(true))
      .on('failed', (job, error) => say(`${job?.name} failed: ${error.message}`)),
  );
  await Promise.all(workers.map((worker) => worker.waitUntilReady()));
  report(true);
  return async () => {
    await Promise.all(workers.map((worker) => worker.close(!connected)));
  };
}
