import { HEADER_SIZE, KpakIndex, readHeader } from '../pack/kpak-layout.ts';
import { bodyOf, type OnBytes, rangeReader, request } from './http.ts';
import { type Bytes, fs, type Place } from './platform.ts';

/** Enough for the whole index of most packs, so that opening takes one request. */
const FIRST_REQUEST = 16384;

/** Where a pack's bytes lie: in memory, in a file or on a server. */
export interface Storage {
  index: KpakIndex;
  /** Returns bytes that nothing else refers to. */
  read(offset: number, length: number): Bytes | Promise<Bytes>;
  /** Whether reading takes a request. */
  remote?: boolean;
  close?(): void;
}

function indexIn(size: number, read: (offset: number, length: number) => Uint8Array): KpakIndex {
  const header = readHeader(read(0, Math.min(size, HEADER_SIZE)));
  if (size < header.packSize) throw new Error('the pack ends early');
  return new KpakIndex(header, read);
}

function inMemory(bytes: Uint8Array): Storage {
  const view = (offset: number, length: number) => bytes.subarray(offset, offset + length);
  return { index: indexIn(bytes.length, view), read: (offset, length) => new Uint8Array(view(offset, length)) };
}

function inFile(path: string, files: NonNullable<typeof fs>): Storage {
  // A file embedded in a Bun executable can only be read whole.
  if (/^(\/\$bunfs|B:.~BUN)/.test(path)) return inMemory(files.readFileSync(path));
  let descriptor = files.openSync(path, 'r');
  const close = () => {
    if (descriptor >= 0) files.closeSync(descriptor);
    descriptor = -1;
  };
  const read = (offset: number, length: number) => {
    const bytes = new Uint8Array(length);
    for (let done = 0; done < length;) {
      const count = files.readSync(descriptor, bytes, done, Math.min(length - done, 2 ** 30), offset + done);
      if (count === 0) throw new Error('the pack ends early');
      done += count;
    }
    return bytes;
  };
  try {
    return { index: indexIn(files.fstatSync(descriptor).size, read), read, close };
  } catch (error) {
    close();
    throw error;
  }
}

async function onServer(url: URL, onBytes?: OnBytes): Promise<Storage> {
  const response = await request(url, onBytes ? undefined : [0, FIRST_REQUEST]);
  const start = await bodyOf(response, onBytes);
  if (response.status !== 206) return inMemory(start);
  const header = readHeader(start);
  if (start.length >= header.packSize) return inMemory(start);
  const readRange = rangeReader(url);
  const head = new Uint8Array(Math.max(start.length, header.indexSize));
  head.set(start);
  head.set(await readRange(start.length, head.length - start.length), start.length);
  return {
    index: new KpakIndex(header, (offset, length) => head.subarray(offset, offset + length)),
    read: (offset, length) =>
      offset + length <= head.length ? head.slice(offset, offset + length) : readRange(offset, length),
    remote: true,
  };
}

/** With `onBytes`, a pack on a server is downloaded whole. */
export async function openStorage(source: Place | Uint8Array, onBytes?: OnBytes): Promise<Storage> {
  if (source instanceof URL) return onServer(source, onBytes);
  return typeof source === 'string' ? inFile(source, fs as NonNullable<typeof fs>) : inMemory(source);
}
