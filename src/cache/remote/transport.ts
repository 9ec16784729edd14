import http from 'node:http';
import https from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, KilnError } from '../../base/errors.ts';
import { MAX_ENTRY_BYTES } from './remote.ts';

export interface Reply {
  status: number;
  headers: http.IncomingHttpHeaders;
  body: Buffer;
}

export interface Call {
  url: URL;
  /** Made anew for each attempt, since a signature is dated. */
  headers(): Promise<Record<string, string>> | Record<string, string>;
  /** With a body it is a PUT, and otherwise a GET. */
  body?: Uint8Array;
  signal: AbortSignal;
  /** Whether a reply that is not a server error is still worth another attempt. */
  retries?(reply: Reply): boolean;
}

const ATTEMPTS = 4;
const FIRST_BACKOFF_MS = 60;
const PASSING_STATUSES = [408, 429, 500, 502, 503, 504];
const PASSING_CODES = ['ECONNRESET', 'EPIPE'];
/** A transfer slower than this, after its first `timeout` seconds, counts as no answer. */
export const SLOWEST_BYTES_PER_MS = 64;

/** HTTP requests with a bounded wait. Redirects are not followed, so credentials go to one host only. */
export class Transport {
  readonly #agents = { 'http:': new http.Agent({ keepAlive: true }), 'https:': new https.Agent({ keepAlive: true }) };
  readonly #timeoutMs: number;

  constructor(timeoutSeconds: number) {
    this.#timeoutMs = timeoutSeconds * 1000;
  }

  /** Retries what may pass, after waits that double and are jittered. */
  async send(call: Call): Promise<Reply> {
    for (let attempt = 1; ; attempt++) {
      try {
        const reply = await this.#attempt(call, await call.headers());
        if (attempt === ATTEMPTS || !(PASSING_STATUSES.includes(reply.status) || call.retries?.(reply))) return reply;
      } catch (error) {
        if (attempt === ATTEMPTS || !PASSING_CODES.includes(codeOf(error) ?? '')) throw error;
      }
      await sleep(FIRST_BACKOFF_MS * 2 ** (attempt - 1) * (0.5 + Math.random()), undefined, { signal: call.signal });
    }
  }

  #attempt({ url, body, signal }: Call, headers: Record<string, string>): Promise<Reply> {
    const secure = url.protocol === 'https:';
    return new Promise((resolve, reject) => {
      const options = {
        method: body ? 'PUT' : 'GET',
        headers,
        signal,
        timeout: this.#timeoutMs,
        agent: this.#agents[secure ? 'https:' : 'http:'],
      };
      const started = performance.now();
      const giveUp = (cause: string) => {
        reject(new KilnError(cause));
        request.destroy();
      };
      const request = (secure ? https : http).request(url, options, (response) => {
        const chunks: Buffer[] = [];
        let size = 0;
        response.on('data', (chunk: Buffer) => {
          chunks.push(chunk);
          size += chunk.length;
          const allowed = this.#timeoutMs + (size + (body?.length ?? 0)) / SLOWEST_BYTES_PER_MS;
          if (size > MAX_ENTRY_BYTES) giveUp('it sent more than any entry holds');
          else if (performance.now() - started > allowed) giveUp('it is too slow');
        });
        response.on('error', reject);
        response.on('end', () =>
          resolve({ status: response.statusCode ?? 0, headers: response.headers, body: Buffer.concat(chunks) }),
        );
      });
      request.on('timeout', () => giveUp(`it did not answer in ${this.#timeoutMs / 1000} s`));
      request.on('error', reject);
      request.end(body);
    });
  }

  close(): void {
    for (const agent of Object.values(this.#agents)) agent.destroy();
  }
}
