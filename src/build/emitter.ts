import { posix } from 'node:path';
import { bytesOf } from '../base/bytes.ts';
import { KilnError } from '../base/errors.ts';
import { sha256 } from '../base/hash.ts';
import { folderOf, isSafePath, joinPath, splitPath } from '../base/paths.ts';
import type { ManifestEntry, Meta } from '../plugin/manifest.ts';
import type { EmitOptions } from '../plugin/plugin.ts';
import type { Job } from './job.ts';

export interface Emitted {
  path: string;
  hash: string;
  size: number;
  /** Null for a copy of a source that was not read. */
  bytes: Uint8Array | null;
}

const LONGEST_NAME = 255;

/** Inside the output folder, and clear of Kiln's own staging folder. */
export const isOutputPath = (path: string): boolean => isSafePath(path) && !/^\.kiln/i.test(path);

/** Gives a job's outputs their final names, and gathers them into its manifest entry. */
export class Emitter {
  readonly outputs = new Map<string, Emitted>();
  readonly #job: Job;
  readonly #source: Uint8Array;
  readonly #hashNames: boolean;
  #entry = emptyEntry();
  /** Outputs of earlier variants by hash and extension. A variant with the same bytes shares the file. */
  #earlier = new Map<string, string>();

  constructor(job: Job, source: Uint8Array, hashNames: boolean) {
    this.#source = source;
    this.#job = job;
    this.#hashNames = hashNames;
  }

  get entry(): ManifestEntry {
    return this.#entry;
  }

  startVariant(): ManifestEntry {
    this.#earlier = new Map(
      [...this.outputs.values()].map(({ path, hash }) => [hash + splitPath(path).extension, path]),
    );
    this.#entry = emptyEntry();
    return this.#entry;
  }

  describe(meta: Meta): void {
    Object.assign(this.#entry.meta, JSON.parse(JSON.stringify(meta)));
  }

  emit(name: string, data: Uint8Array | string, options: EmitOptions = {}): string {
    if (typeof data !== 'string' && !ArrayBuffer.isView(data)) throw new KilnError(`"${name}" must be bytes or text`);
    const { recipe, source } = this.#job;
    // A project's plugin gets no benefit of the doubt: it may have changed the source's bytes, or go on to refill its own.
    const bytes = typeof data === 'string' ? Buffer.from(data) : recipe.builtIn ? data : Buffer.from(bytesOf(data));
    const hash = source && bytes === this.#source ? source.hash : sha256(bytes);
    return this.#add(name, { hash, size: bytes.length, bytes }, options);
  }

  emitSource(): void {
    const { key, source } = this.#job;
    if (source) this.#add(`/${key}`, { hash: source.hash, size: source.size, bytes: null }, {});
  }

  #add(name: string, contents: Omit<Emitted, 'path'>, options: EmitOptions): string {
    const folder = folderOf(this.#job.key);
    const rooted = name.startsWith('/');
    const wanted = rooted ? name.slice(1) : this.#keepSourceName(name, folder);
    if (!isOutputPath(wanted)) throw new KilnError(`"${name}" is not a name inside the output folder`);

    const shared = this.#earlier.size > 0 ? this.#earlier.get(contents.hash + splitPath(wanted).extension) : undefined;
    const path =
      shared ?? (this.#hashNames && !options.fixedName ? withHash(wanted, contents.hash) : wanted).normalize();
    if (path.length > LONGEST_NAME / 3 && path.split('/').some((part) => Buffer.byteLength(part) > LONGEST_NAME)) {
      throw new KilnError(`the name of "${path}" is over ${LONGEST_NAME} bytes, which file systems refuse; shorten it`);
    }
    const existing = this.outputs.get(path);
    if (existing && existing.hash !== contents.hash)
      throw new KilnError(`"${path}" is emitted twice, with different contents`);
    this.outputs.set(path, { path, hash: contents.hash, size: contents.size, bytes: contents.bytes });

    if (options.support) this.#entry.support ??= [];
    const list = (options.support && this.#entry.support) || this.#entry.files;
    if (!list.includes(path)) list[options.main ? 'unshift' : 'push'](path);
    if (rooted) return `/${path}`;
    return folder && path.startsWith(`${folder}/`)
      ? path.slice(folder.length + 1)
      : posix.relative(`/${folder}`, `/${path}`);
  }

  /** A file whose format stays keeps its name, however its stem was lengthened or its extension is cased. */
  #keepSourceName(name: string, folder: string): string {
    const { key, stem, source } = this.#job;
    if (source && name === stem + splitPath(key).extension) return key;
    return name.includes('./') ? posix.join(folder, name) : joinPath(folder, name);
  }
}

function emptyEntry(): ManifestEntry {
  return { type: 'file', files: [], dependencies: [], meta: {} };
}

function withHash(path: string, hash: string): string {
  const { folder, name, stem } = splitPath(path);
  return joinPath(folder, `${stem}.${hash.slice(0, 10)}${name.slice(stem.length)}`);
}
