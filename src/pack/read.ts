import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { blame } from '../base/blame.ts';
import { KilnError, messageOf } from '../base/errors.ts';
import { decode } from './compression.ts';
import { checkPaths } from './entry-paths.ts';
import { InputFile, sliceOf } from './file.ts';
import type { PackEntry, PackFormat, PackIndex } from './format.ts';
import { formatToRead } from './formats.ts';

const MAX_WHOLE_ENTRY = 2 ** 31;

function checked(entries: PackEntry[], file: InputFile): PackEntry[] {
  checkPaths(entries);
  const cut = entries.find(({ offset, storedSize }) => offset + storedSize > file.size);
  if (cut) throw new KilnError(`the pack ends early, inside "${cut.path}"`);
  return entries;
}

/** An open pack of any format. Every read is checked against the format's checksum. */
export class Pack {
  readonly file: InputFile;
  readonly format: PackFormat;
  readonly index: PackIndex;
  #entries: PackEntry[] | undefined;
  #byPath: Map<string, PackEntry> | undefined;

  constructor(file: InputFile, format: PackFormat, index: PackIndex) {
    this.file = file;
    this.format = format;
    this.index = index;
  }

  /** Every entry, once all their paths and bounds have been checked. */
  get entries(): PackEntry[] {
    try {
      this.#entries ??= checked(this.index.entries, this.file);
      return this.#entries;
    } catch (error) {
      throw blame(this.file.path, error);
    }
  }

  find(path: string): PackEntry | undefined {
    try {
      if (this.index.find && !this.#entries) return this.index.find(path);
    } catch (error) {
      throw blame(this.file.path, error);
    }
    this.#byPath ??= new Map(this.entries.map((entry) => [entry.path, entry]));
    return this.#byPath.get(path);
  }

  /** An entry's bytes in pieces. They can be trusted only once the last has come without an error. */
  async *stream(entry: PackEntry): AsyncGenerator<Uint8Array> {
    const stored = sliceOf(this.file, entry.offset, entry.storedSize);
    const hash = entry.hash === undefined ? undefined : createHash('sha256');
    let [size, crc] = [0, 0];
    try {
      const pieces = this.format.unwrap
        ? [this.format.unwrap(stored.read(0, stored.size), entry)]
        : decode(stored, entry.compression, entry.size, this.format.frameSize);
      for await (const piece of pieces) {
        size += piece.length;
        if (size > entry.size) break;
        hash?.update(piece);
        if (entry.crc32 !== undefined) crc = crc32(piece, crc);
        yield piece;
      }
      if (size !== entry.size) throw new KilnError(`it should hold ${entry.size} bytes`);
      if (hash?.digest('hex') !== entry.hash || crc !== (entry.crc32 ?? 0)) {
        throw new KilnError('its bytes do not match their checksum');
      }
    } catch (cause) {
      throw new KilnError(`"${entry.path}" is damaged: ${messageOf(cause)}`, { file: this.file.path, cause });
    }
  }

  async read(path: string): Promise<Buffer> {
    const entry = this.find(path);
    const where = { file: this.file.path };
    if (!entry) throw new KilnError(`the pack has no entry "${path}"`, where);
    if (entry.size >= MAX_WHOLE_ENTRY) throw new KilnError(`"${path}" is too large to read at once; stream it`, where);
    const pieces = [];
    for await (const piece of this.stream(entry)) pieces.push(piece);
    return Buffer.concat(pieces);
  }

  /** Reads everything. Returns an error for each fault found. */
  async verify(): Promise<KilnError[]> {
    const faults: KilnError[] = [];
    const sound = new Set<string>();
    for (const entry of this.entries) {
      const identity = [entry.offset, entry.storedSize, entry.size, entry.compression, entry.hash, entry.crc32].join();
      try {
        if (!sound.has(identity)) for await (const _ of this.stream(entry));
        sound.add(identity);
      } catch (error) {
        faults.push(blame(this.file.path, error));
      }
    }
    try {
      this.format.verify?.(this.file, this.index);
    } catch (error) {
      faults.push(blame(this.file.path, error));
    }
    return faults;
  }

  close(): void {
    this.file.close();
  }
}

export async function openPack(path: string): Promise<Pack> {
  let file: InputFile | undefined;
  try {
    file = new InputFile(path);
    const format = formatToRead(file);
    return new Pack(file, format, await format.readIndex(file));
  } catch (error) {
    file?.close();
    throw blame(path, error);
  }
}

/** Opens a pack for the length of `use`. */
export async function withPack<T>(path: string, use: (pack: Pack) => Promise<T>): Promise<T> {
  const pack = await openPack(path);
  try {
    return await use(pack);
  } finally {
    pack.close();
  }
}
