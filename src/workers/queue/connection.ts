import { codeOf, KilnError, UsageError } from '../../base/errors.ts';

/** A step as it goes through the queue. It names code that the worker must already have, and holds none. */
export interface Order {
  step: string;
  key: string;
}

/** Workers with other plugin or codec versions listen to other queues, and so never see a job that is not theirs. */
export const queueName = (identity: string): string => `kiln-${identity.slice(0, 24)}`;

/** Where an order's input lies in the shared cache. */
export const inputKey = (key: string): string => `${key}-input`;

export async function loadBullmq() {
  try {
    const [{ Queue, QueueEvents, Worker }, { Redis }] = await Promise.all([import('bullmq'), import('ioredis')]);
    return { Queue, QueueEvents, Worker, Redis };
  } catch (cause) {
    if (codeOf(cause) !== 'ERR_MODULE_NOT_FOUND') throw cause;
    throw new KilnError('the queue needs two more packages; run "npm install bullmq ioredis" where Kiln is installed', {
      cause,
    });
  }
}

/** `name` is the address with no secret in it. */
export function parseQueueAddress(address: string) {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^(redis|valkey)s?:$/.test(url.protocol))
    throw new UsageError('--queue takes an address such as redis://host:6379');
  return {
    name: `${url.protocol}//${url.host}`,
    connection: {
      host: url.hostname.replace(/^\[|\]$/g, ''),
      port: Number(url.port || 6379),
      db: Number(url.pathname.slice(1)) || 0,
      username: decodeURIComponent(url.username) || undefined,
      password: process.env.KILN_QUEUE_PASSWORD || decodeURIComponent(url.password) || undefined,
      tls: url.protocol.endsWith('ss:') || url.protocol === 'valkeys:' ? {} : undefined,
      maxRetriesPerRequest: null,
      retryStrategy: (attempt: number) => Math.min(attempt * 100, 1000),
    },
  };
}
