import type { ServerResponse } from 'node:http';
import { queryOf } from '../targets/web/http.ts';
import type { Change, Status } from './protocol.ts';

const message = (name: string, data: unknown) => `event: ${name}\ndata: ${JSON.stringify(data)}\n\n`;

/** Server-sent events for games and dashboards. */
export class EventStream {
  /** Counts the changes sent. */
  version = 0;
  readonly #clients = new Set<ServerResponse>();
  /** The last thing that happened to each asset, for a client that was away. */
  readonly #history = new Map<string, { version: number; kind: keyof Change }>();
  #status = '';

  /** A client that gives `since` is first told what it missed after that version. */
  add(response: ServerResponse): void {
    response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store, no-transform' });
    response.write(`retry: 500\nid: ${this.version}\n${this.#status || '\n'}`);
    const since = Number(response.req.headers['last-event-id'] ?? queryOf(response.req).get('since') ?? this.version);
    if (since < this.version) {
      const missed: Change = { changed: [], removed: [] };
      for (const [key, { version, kind }] of this.#history) if (version > since) missed[kind].push(key);
      response.write(message('change', missed));
    }
    this.#clients.add(response);
    response.on('close', () => this.#clients.delete(response));
  }

  sendChange(change: Change): void {
    const version = ++this.version;
    this.#send(`id: ${version}\n${message('change', change)}`);
    for (const kind of ['changed', 'removed'] as const) {
      for (const key of change[kind]) this.#history.set(key, { version, kind });
    }
  }

  sendStatus(status: Status): void {
    const text = message('status', status);
    if (text !== this.#status) this.#send(text);
    this.#status = text;
  }

  #send(text: string): void {
    for (const client of this.#clients) client.write(text);
  }

  close(): void {
    for (const client of this.#clients) client.end();
    this.#clients.clear();
  }
}
