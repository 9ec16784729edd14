// The layout of a patch, as docs/patches.md gives it.
import { createHash } from 'node:crypto';
import { ByteReader, ByteWriter } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';
import { decompressZstd, type Zstd } from '../../base/zstd.ts';
import { blocksOf, contentOf, type InputFile, type OutputFile, sliceOf } from '../file.ts';
import { BLOCK_SIZE } from '../kpak-layout.ts';
import { hashContent } from '../store.ts';
import { CODINGS, MAX_SPAN_SIZE, type Recipe, type Span } from './coding.ts';
import type { Match } from './delta.ts';

const SIGNATURE = 'KPAT';
const VERSION = 1;
const HEADER_SIZE = 88;
const HASH_SIZE = 32;
const COPY = 1;
const REBUILD = 2;
/** The best level is too slow for anything but small patches, which is where it counts. */
const levelFor = (size: number) => (size <= 2 ** 18 ? 19 : 6);

export interface Fingerprint {
  size: number;
  hash: string;
}

export type Step =
  | { kind: 'copy'; offset: number; size: number }
  /** `fill` must be called before the next step is read. */
  | { kind: 'rebuild'; base: Span; recipe: Recipe; fill(base: Uint8Array): Uint8Array };

export class PatchWriter {
  readonly #output: OutputFile;
  readonly #zstd: Zstd;
  readonly #hash = createHash('sha256');
  #body = new ByteWriter();

  constructor(output: OutputFile, zstd: Zstd, from: Fingerprint, to: Fingerprint) {
    this.#output = output;
    this.#zstd = zstd;
    const header = new ByteWriter().text(SIGNATURE).u32(VERSION);
    for (const { size, hash } of [from, to]) header.u64(size).bytes(Buffer.from(hash, 'hex'));
    this.#write(header.finish());
  }

  #write(bytes: Uint8Array): void {
    this.#hash.update(bytes);
    this.#output.write(bytes);
  }

  #flush(): void {
    if (this.#body.length === 0) return;
    for (const block of blocksOf(contentOf(this.#body.finish()))) {
      const frame = this.#zstd.compress(block, levelFor(block.length));
      this.#write(new ByteWriter().u32(frame.length).finish());
      this.#write(frame);
    }
    this.#body = new ByteWriter();
  }

  copy(offset: number, size: number): void {
    this.#body.u8(COPY).u64(offset).u64(size);
  }

  rebuild(base: Span, recipe: Recipe, content: Uint8Array, matches: Match[]): void {
    const body = this.#body.u8(REBUILD);
    body.u8(CODINGS.indexOf(base.coding)).u64(base.offset).u32(base.storedSize).u32(base.size);
    body.u8(CODINGS.indexOf(recipe.coding)).u8(recipe.level).u32(recipe.blockSize).u32(content.length);
    let [done, baseEnd] = [0, 0];
    for (const { at, from, length } of [...matches, { at: content.length, from: 0, length: 0 }]) {
      if (done === content.length) break;
      body.u32(at - done).bytes(content.subarray(done, at));
      body.u32(length > 0 ? from - baseEnd : 0).u32(length);
      [done, baseEnd] = [at + length, from + length];
    }
    if (body.length >= BLOCK_SIZE) this.#flush();
  }

  finish(): void {
    this.#flush();
    this.#output.write(this.#hash.digest());
  }
}

const damaged = () => new KilnError('the patch is damaged');

export class PatchReader {
  readonly from: Fingerprint;
  readonly to: Fingerprint;
  readonly #file: InputFile;
  #nextFrame = HEADER_SIZE;
  #block: Uint8Array = new Uint8Array();

  constructor(file: InputFile) {
    this.#file = file;
    const header = new ByteReader(file.read(0, Math.min(file.size, HEADER_SIZE)), 'patch');
    if (file.size < 4 || header.text(4) !== SIGNATURE) throw new KilnError('this is not a patch made by kiln diff');
    const version = header.u32();
    if (version !== VERSION) throw new KilnError(`the patch has version ${version}; only ${VERSION} can be read`);
    const fingerprint = () => ({ size: header.u64(), hash: Buffer.from(header.bytes(HASH_SIZE)).toString('hex') });
    this.from = fingerprint();
    this.to = fingerprint();
    const end = file.size - HASH_SIZE;
    if (hashContent(sliceOf(file, 0, end)) !== file.read(end, HASH_SIZE).toString('hex')) throw damaged();
  }

  get isAtEnd(): boolean {
    return this.#block.length === 0 && this.#nextFrame >= this.#file.size - HASH_SIZE;
  }

  /** Fills `target` with the next bytes of the body. */
  #take(target: Uint8Array): Uint8Array {
    for (let done = 0; done < target.length;) {
      if (this.#block.length === 0) {
        const frame = this.#file.read(this.#nextFrame + 4, this.#file.read(this.#nextFrame, 4).readUInt32LE());
        this.#block = decompressZstd(frame, BLOCK_SIZE);
        this.#nextFrame += 4 + frame.length;
      }
      const piece = this.#block.subarray(0, target.length - done);
      target.set(piece, done);
      done += piece.length;
      this.#block = this.#block.subarray(piece.length);
    }
    return target;
  }

  #fields(size: number): ByteReader {
    return new ByteReader(this.#take(Buffer.allocUnsafe(size)), 'patch');
  }

  #fill(base: Uint8Array, size: number): Uint8Array {
    const content = new Uint8Array(size);
    for (let done = 0, baseEnd = 0; done < size;) {
      const added = this.#fields(4).u32();
      this.#take(content.subarray(done, done + added));
      const match = this.#fields(8);
      const [from, length] = [baseEnd + match.i32(), match.u32()];
      if (added + length === 0 || done + added + length > size || from < 0 || from + length > base.length)
        throw damaged();
      content.set(base.subarray(from, from + length), done + added);
      [done, baseEnd] = [done + added + length, from + length];
    }
    return content;
  }

  next(): Step {
    const kind = this.#fields(1).u8();
    if (kind === COPY) {
      const fields = this.#fields(16);
      return { kind: 'copy', offset: fields.u64(), size: fields.u64() };
    }
    if (kind !== REBUILD) throw damaged();
    const fields = this.#fields(27);
    const base = { coding: CODINGS[fields.u8()], offset: fields.u64(), storedSize: fields.u32(), size: fields.u32() };
    const recipe = { coding: CODINGS[fields.u8()], level: fields.u8(), blockSize: fields.u32() };
    const size = fields.u32();
    if (!base.coding || !recipe.coding || Math.max(size, base.size) > MAX_SPAN_SIZE || recipe.blockSize < BLOCK_SIZE)
      throw damaged();
    return { kind: 'rebuild', base, recipe, fill: (bytes) => this.#fill(bytes, size) };
  }
}
