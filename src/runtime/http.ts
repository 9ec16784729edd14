import type { Bytes } from './platform.ts';

/** Reads that lie this close together are cheaper as one request. */
const MAX_GAP = 4096;
const MAX_SPAN = 2 ** 21;
const CONNECTIONS = 6;

export type OnBytes = (count: number) => void;

/** Cached copies are revalidated: an old pack or manifest under the same name would be stale. */
export async function request(url: URL, range?: [start: number, end: number]): Promise<Response> {
  const headers = range && { range: `bytes=${range[0]}-${range[1] - 1}` };
  const response = await fetch(url, { headers, cache: 'no-cache' });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response;
}

export async function bodyOf(response: Response, onBytes?: OnBytes): Promise<Bytes> {
  const counter = new TransformStream<Bytes, Bytes>({
    transform(chunk, controller) {
      onBytes?.(chunk.length);
      controller.enqueue(chunk);
    },
  });
  const counted = onBytes ? new Response(response.body?.pipeThrough(counter)) : response;
  return new Uint8Array(await counted.arrayBuffer());
}

interface Wanted {
  start: number;
  end: number;
  resolve(bytes: Bytes): void;
  reject(error: unknown): void;
}

/** Reads parts of a file by HTTP range. Reads made together are merged, so a thousand sprites take a few requests. */
export function rangeReader(url: URL): (offset: number, length: number) => Promise<Bytes> {
  const waiting: Wanted[] = [];
  let active = 0;
  let whole: Bytes | undefined;

  async function fetchSpan(start: number, end: number): Promise<Bytes> {
    if (!whole) {
      const response = await request(url, [start, end]);
      const body = await bodyOf(response);
      if (response.status === 206) return body;
      whole = body;
    }
    return whole.subarray(start, end);
  }

  async function serve(): Promise<void> {
    // A turn of the event loop lets the reads that a game starts together all arrive.
    await new Promise((resume) => setTimeout(resume));
    while (waiting.length > 0) {
      waiting.sort((a, b) => a.start - b.start);
      let [{ start, end }, count] = [waiting[0], 1];
      while (waiting[count]?.start <= end + MAX_GAP && end - start < MAX_SPAN)
        end = Math.max(end, waiting[count++].end);
      const batch = waiting.splice(0, count);
      try {
        const span = await fetchSpan(start, end);
        if (span.length !== end - start) throw new Error('the pack ends early');
        for (const wanted of batch) wanted.resolve(span.slice(wanted.start - start, wanted.end - start));
      } catch (error) {
        for (const wanted of batch) wanted.reject(error);
      }
    }
    active--;
  }

  return (start, length) =>
    new Promise((resolve, reject) => {
      if (length === 0) return resolve(new Uint8Array());
      waiting.push({ start, end: start + length, resolve, reject });
      if (active < CONNECTIONS) {
        active++;
        serve();
      }
    });
}
