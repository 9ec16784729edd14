import { randomUUID } from 'node:crypto';
import {
  closeSync,
  existsSync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { alignUp } from '../base/bytes.ts';
import { codeOf, KilnError } from '../base/errors.ts';
import { isMissing } from '../base/files.ts';
import { BLOCK_SIZE } from './kpak-layout.ts';

const MAX_READ = 2 ** 31 - 1;
const BUFFER_SIZE = 2 ** 20;

/** Bytes that can be read at any offset, and as often as needed. */
export interface Content {
  size: number;
  read(offset: number, length: number): Uint8Array;
}

export function contentOf(bytes: Uint8Array): Content {
  return { size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
}

export function sliceOf(content: Content, start: number, size: number): Content {
  return { size, read: (offset, length) => content.read(start + offset, length) };
}

/** Content in pieces, so that memory stays bounded. Empty content is one empty piece. */
export function* blocksOf(content: Content, blockSize = BLOCK_SIZE): Generator<Uint8Array> {
  let offset = 0;
  do {
    yield content.read(offset, Math.min(blockSize, content.size - offset));
    offset += blockSize;
  } while (offset < content.size);
}

export function isSameFile(a: string, b: string): boolean {
  return existsSync(a) && existsSync(b) && realpathSync.native(a) === realpathSync.native(b);
}

export class InputFile implements Content {
  readonly path: string;
  readonly size: number;
  readonly #descriptor: number;

  constructor(path: string) {
    this.path = path;
    try {
      this.#descriptor = openSync(path, 'r');
    } catch (error) {
      throw isMissing(error) ? new KilnError('no such file', { file: path }) : error;
    }
    const stats = fstatSync(this.#descriptor);
    this.size = stats.size;
    if (!stats.isFile()) {
      this.close();
      throw new KilnError('this is not a file', { file: path });
    }
  }

  read(offset: number, length: number): Buffer {
    const fail = (message: string) => new KilnError(message, { file: this.path });
    if (!(offset >= 0 && length >= 0 && offset + length <= this.size)) throw fail('the file ends early');
    if (length > MAX_READ) throw fail(`${length} bytes are too many to read at once`);
    const bytes = Buffer.allocUnsafe(length);
    for (let done = 0; done < length;) {
      const count = readSync(this.#descriptor, bytes, done, length - done, offset + done);
      if (count === 0) throw fail('the file shrank while it was being read');
      done += count;
    }
    return bytes;
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}

function isAllZeros(bytes: Uint8Array): boolean {
  return bytes[0] === 0 && Buffer.compare(bytes.subarray(1), bytes.subarray(0, -1)) === 0;
}

function isRunning(processId: number): boolean {
  try {
    return process.kill(processId, 0);
  } catch (error) {
    return codeOf(error) !== 'ESRCH';
  }
}

/** A killed process leaves its temporary file, which may be gigabytes. */
function removeAbandoned(folder: string): void {
  for (const name of readdirSync(folder)) {
    const writer = /^\.kiln-pack-(\d+)-[\da-f-]{36}\.tmp$/.exec(name)?.[1];
    if (writer && !isRunning(Number(writer))) rmSync(join(folder, name), { force: true });
  }
}

/** A file that is written under a temporary name. Nothing is replaced until `commit`. */
export class OutputFile {
  readonly temporaryPath: string;
  #descriptor: number | undefined;
  readonly #buffer = Buffer.allocUnsafe(BUFFER_SIZE);
  #buffered = 0;
  #flushed = 0;

  /** `path` is where it will be committed, or a neighbour of that. */
  constructor(path: string) {
    mkdirSync(dirname(path), { recursive: true });
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory())
      throw new KilnError('this is a folder, not a file', { file: path });
    removeAbandoned(dirname(path));
    this.temporaryPath = join(dirname(path), `.kiln-pack-${process.pid}-${randomUUID()}.tmp`);
    this.#descriptor = openSync(this.temporaryPath, 'wx');
  }

  get length(): number {
    return this.#flushed + this.#buffered;
  }

  #writeToDisk(offset: number, bytes: Uint8Array): void {
    for (let done = 0; done < bytes.length;) {
      done += writeSync(this.#descriptor as number, bytes, done, bytes.length - done, offset + done);
    }
  }

  #flush(): void {
    this.#writeToDisk(this.#flushed, this.#buffer.subarray(0, this.#buffered));
    this.#flushed += this.#buffered;
    this.#buffered = 0;
  }

  write(bytes: Uint8Array): void {
    if (this.#buffered + bytes.length > BUFFER_SIZE) this.#flush();
    if (bytes.length <= BUFFER_SIZE) {
      this.#buffer.set(bytes, this.#buffered);
      this.#buffered += bytes.length;
      return;
    }
    // Long runs of zeros become holes, so a sparse input stays sparse.
    if (!isAllZeros(bytes)) this.#writeToDisk(this.#flushed, bytes);
    this.#flushed += bytes.length;
  }

  /** Appends zeros, to be filled in by `writeAt`. */
  reserve(count: number): void {
    if (count > 0) this.write(Buffer.alloc(count));
  }

  align(multiple: number): void {
    this.reserve(alignUp(this.length, multiple) - this.length);
  }

  /** Replaces bytes that were already appended. */
  writeAt(offset: number, bytes: Uint8Array): void {
    if (offset >= this.#flushed) this.#buffer.set(bytes, offset - this.#flushed);
    else {
      this.#flush();
      this.#writeToDisk(offset, bytes);
    }
  }

  /** Forgets everything from `length` on. */
  truncate(length: number): void {
    if (length < this.#flushed) {
      ftruncateSync(this.#descriptor as number, length);
      this.#flushed = length;
    }
    this.#buffered = length - this.#flushed;
  }

  /** Completes the file at `temporaryPath`. */
  finish(): void {
    if (this.#descriptor === undefined) return;
    this.#flush();
    ftruncateSync(this.#descriptor, this.#flushed);
    this.#close();
  }

  #close(): void {
    const descriptor = this.#descriptor;
    this.#descriptor = undefined;
    if (descriptor !== undefined) closeSync(descriptor);
  }

  commit(path: string): void {
    this.finish();
    renameSync(this.temporaryPath, path);
  }

  /** Removes the file, unless it was committed. */
  discard(): void {
    this.#close();
    rmSync(this.temporaryPath, { force: true });
  }
}
