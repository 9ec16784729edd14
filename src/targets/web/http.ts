import { once } from 'node:events';
import { open, realpath } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { type AddressInfo, isIP } from 'node:net';
import { hostname } from 'node:os';
import { unescape as decodeUrl } from 'node:querystring';
import { pipeline } from 'node:stream/promises';
import { codeOf, KilnError, messageOf } from '../../base/errors.ts';
import { isMissing } from '../../base/files.ts';
import { isWithin } from '../../base/paths.ts';
import { mediaTypeOf } from './media-types.ts';

export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

export interface Listener {
  /** Ends in `/`. */
  url: string;
  close(): Promise<void>;
}

/** An answer other than success. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export const notFound = () => new Refusal(404, 'there is no such file');

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d+){3}|::1|::ffff:127(\.\d+){3})$/i.test(host);
}

/** HTTP/2, which Vite may speak, has its own name for the Host header. */
const authorityOf = ({ headers }: IncomingMessage) => String(headers.host ?? headers[':authority'] ?? '');

/** The name in the Host header, without its port. */
export function hostOf(request: IncomingMessage): string {
  return authorityOf(request)
    .toLowerCase()
    .replace(/:\d+$|^\[|\](:\d+)?$/g, '');
}

/** Decoded, in the one spelling that source paths have, and with its leading `/`. */
export function pathOf({ url = '' }: IncomingMessage): string {
  return decodeUrl(url.replace(/\?.*/s, '')).normalize();
}

export function queryOf({ url = '' }: IncomingMessage): URLSearchParams {
  return new URLSearchParams(url.replace(/^[^?]*/, ''));
}

/** `name` gives the media type. */
export function send(response: ServerResponse, name: string, body: Uint8Array | string): void {
  response.setHeader('content-type', mediaTypeOf(name)).end(body);
}

function rangeOf({ headers }: IncomingMessage, size: number, tag: string): { start: number; end: number } | undefined {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/.exec(headers.range ?? '') ?? [];
  if ((!first && !last) || (headers['if-range'] ?? tag) !== tag) return undefined;
  if (!first) return { start: Math.max(0, size - Number(last)), end: size - 1 };
  return { start: Number(first), end: Math.min(size - 1, last ? Number(last) : size) };
}

/** The file's real path. Refuses a link that leads out of `folders`. */
export async function confine(file: string, folders: string[]): Promise<string> {
  const real = await realpath(file);
  if (!folders.some((folder) => isWithin(folder, real))) throw notFound();
  return real;
}

/** Answers with a file, or the range of it that was asked for, unless the browser has it already. */
export async function sendFile(response: ServerResponse, file: string): Promise<void> {
  const request = response.req;
  const handle = await open(file);
  try {
    const stats = await handle.stat();
    if (!stats.isFile()) throw notFound();
    const tag = `"${stats.ino}-${stats.size}-${stats.ctimeMs}"`;
    response.setHeader('etag', tag).setHeader('accept-ranges', 'bytes');
    if (request.headers['if-none-match'] === tag) return void response.writeHead(304).end();
    const range = rangeOf(request, stats.size, tag);
    if (range && range.start > range.end) {
      return void response.writeHead(416, { 'content-range': `bytes */${stats.size}` }).end();
    }
    const { start, end } = range ?? { start: 0, end: stats.size - 1 };
    response.writeHead(range ? 206 : 200, {
      'content-type': mediaTypeOf(pathOf(request).replace(/\/$/, '/index.html')),
      'content-length': end - start + 1,
      ...(range && { 'content-range': `bytes ${start}-${end}/${stats.size}` }),
    });
    if (request.method === 'HEAD' || stats.size === 0) response.end();
    else await pipeline(handle.createReadStream({ start, end, autoClose: false }), response);
  } finally {
    await handle.close();
  }
}

/** Runs a handler for this site's own pages alone, and turns what it throws into an answer. */
export async function respond(request: IncomingMessage, response: ServerResponse, handle: Handler): Promise<void> {
  response.setHeader('cache-control', 'no-cache');
  response.setHeader('x-content-type-options', 'nosniff');
  // Another site's <img> or <script> sends no Origin, so the browser is told to keep the answer from it.
  response.setHeader('cross-origin-resource-policy', 'same-origin');
  try {
    const { origin } = request.headers;
    if (origin !== undefined && origin.replace(/^https?:\/\//, '') !== authorityOf(request)) {
      throw new Refusal(403, 'requests from other sites are refused');
    }
    await handle(request, response);
  } catch (thrown) {
    if (response.headersSent) return void response.destroy();
    const error = isMissing(thrown) ? notFound() : thrown;
    const status = error instanceof Refusal ? error.status : error instanceof KilnError ? 422 : 500;
    response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8', 'cache-control': 'no-store' });
    response.end(messageOf(error));
  }
}

/** Another site's name that has been pointed at this machine is none of these. */
function isOwnName(name: string, host: string): boolean {
  if (isLoopback(name)) return true;
  if (isLoopback(host)) return false;
  return isIP(name) !== 0 || [host, hostname(), `${hostname()}.local`].some((own) => own.toLowerCase() === name);
}

/** Listens on the first of `ports` that is free. Port 0 is any. */
export async function listen(handle: Handler, host = '127.0.0.1', ports = [0]): Promise<Listener> {
  const server = createServer((request, response) =>
    respond(request, response, async () => {
      if (!isOwnName(hostOf(request), host)) throw new Refusal(403, 'this server does not go by that name');
      await handle(request, response);
    }),
  );
  for (const port of ports) {
    try {
      await once(server.listen(port, host), 'listening');
      break;
    } catch (cause) {
      const taken = codeOf(cause) === 'EADDRINUSE';
      if (taken && port !== ports.at(-1)) continue;
      const problem = taken ? 'it is in use; choose another with --port' : messageOf(cause);
      throw new KilnError(`cannot listen on ${host} port ${port}: ${problem}`, { cause });
    }
  }
  const name = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host.includes(':') ? `[${host}]` : host;
  return {
    url: `http://${name}:${(server.address() as AddressInfo).port}/`,
    close: () => new Promise((closed) => server.close(() => closed()).closeAllConnections()),
  };
}
