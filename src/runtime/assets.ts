import type { ManifestEntry } from '../plugin/manifest.ts';
import { mountFolder } from './loose-mount.ts';
import { mediaType } from './media-type.ts';
import { type Mount, type OnProgress, textOf } from './mount.ts';
import { mountPack, openPackFile, type PackFile } from './pack-mount.ts';
import { type Bytes, failure, fs, placeOf } from './platform.ts';
import type { Source } from './settings.ts';

/** Keys of the assets that a rebuild changed or added, and of those it removed. */
export interface Change {
  changed: string[];
  removed: string[];
}

/** A game's assets. They are named by source path, whatever the build turned them into. */
export class Assets<Key extends string = string> {
  /** The latest comes first, since it wins. */
  readonly #mounts: Mount[] = [];
  readonly #packs = new Map<string, PackFile>();
  readonly #urls = new Map<Mount, Map<string, string>>();
  readonly #listeners = new Set<(change: Change) => void>();
  #events: EventSource | undefined;

  /** Adds a pack or a folder, whose assets replace those of the same name. */
  async mount(source: Source): Promise<void> {
    const place = typeof source === 'string' || source instanceof URL ? placeOf(source) : source;
    const isFolder =
      place instanceof URL
        ? /^\/(.*\/)?$/.test(place.pathname)
        : typeof place === 'string' && fs?.statSync(place, { throwIfNoEntry: false })?.isDirectory();
    this.#mounts.unshift(
      isFolder
        ? await mountFolder(place instanceof URL ? place : `${place}/`)
        : mountPack(await openPackFile(place instanceof ArrayBuffer ? new Uint8Array(place) : place), this.#packs),
    );
  }

  async #search<T>(ask: (mount: Mount) => Promise<T | undefined>): Promise<[T, Mount] | undefined> {
    for (const mount of this.#mounts) {
      const answer = await ask(mount);
      if (answer) return [answer, mount];
    }
    return undefined;
  }

  async #require<T>(name: string, ask: (mount: Mount) => Promise<T | undefined>): Promise<[T, Mount]> {
    const found = await this.#search(ask);
    if (!found) throw new Error(`there is no asset "${name}"`);
    return found;
  }

  async #mainFile(key: string): Promise<[string, Mount]> {
    const [[path], mount] = await this.#require(key, (candidate) => candidate.files(key));
    if (path === undefined) throw new Error(`the asset "${key}" has no files`);
    return [path, mount];
  }

  async has(key: string): Promise<boolean> {
    return (await this.#search((mount) => mount.files(key))) !== undefined;
  }

  /** Every asset's source path, sorted. */
  async keys(): Promise<Key[]> {
    return [...new Set((await Promise.all(this.#mounts.map((mount) => mount.keys()))).flat())].sort() as Key[];
  }

  /** The output paths of an asset's files, the main one first. Read them with `file`. */
  async files(key: Key): Promise<string[]> {
    return [...(await this.#require(key, (mount) => mount.files(key)))[0]];
  }

  /** An asset's entry in the manifest: its type, files, dependencies and `meta`. */
  async describe(key: Key): Promise<ManifestEntry> {
    return (await this.#require(key, (mount) => mount.describe(key)))[0];
  }

  /** A file by its output path. */
  async file(path: string): Promise<Bytes> {
    return (await this.#require(path, (mount) => mount.read(path)))[0];
  }

  /** An asset's main file. The bytes are the caller's own, to change or transfer. */
  async bytes(key: Key): Promise<Bytes> {
    const [path, mount] = await this.#mainFile(key);
    return (await mount.read(path)) ?? this.file(path);
  }

  async #parse<T>(key: Key, parse: (text: string) => T): Promise<T> {
    const bytes = await this.bytes(key);
    try {
      return parse(textOf(bytes));
    } catch (error) {
      throw failure(key, error);
    }
  }

  text(key: Key): Promise<string> {
    return this.#parse(key, String);
  }

  json<T = unknown>(key: Key): Promise<T> {
    return this.#parse<T>(key, JSON.parse);
  }

  /** A URL for an `<img>`, an `<audio>` or an engine's loader. It is valid until `close`. */
  async url(key: Key): Promise<string> {
    const [path, mount] = await this.#mainFile(key);
    const urls = this.#urls.get(mount) ?? new Map<string, string>();
    this.#urls.set(mount, urls);
    const known = mount.url?.(path) ?? urls.get(path);
    if (known) return known;
    const blob = new Blob([await this.bytes(key)], { type: mediaType(path) });
    const url = urls.get(path) ?? URL.createObjectURL(blob);
    urls.set(path, url);
    return url;
  }

  /** Downloads a group of `[bundle.groups]`, after which its assets are read with no request. */
  async load(group: string, onProgress?: OnProgress): Promise<void> {
    const parts = this.#mounts.flatMap((mount) => mount.group(group) ?? []);
    if (parts.length === 0) throw new Error(`there is no group "${group}"`);
    // Never 0, so that `loaded / total` is always a number.
    const total = parts.reduce((sum, part) => sum + part.total, 0) || 1;
    let loaded = 0;
    const advance = (count: number) => {
      loaded += count;
      if (loaded < total) onProgress?.({ loaded, total });
    };
    advance(0);
    await Promise.all(parts.map((part) => part.load(advance)));
    onProgress?.({ loaded: total, total });
  }

  /** Under the dev server, calls `listener` after each rebuild instead of reloading the page. Returns its undoing. */
  onChange(listener: (change: Change) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Follows a server's `change` events. `open()` does so by itself under the dev server. */
  follow(events: string | URL): void {
    let previous: Promise<unknown> = Promise.resolve();
    this.#events?.close();
    this.#events = new EventSource(events);
    this.#events.addEventListener('change', ({ data }) => {
      // One at a time, or an older manifest could arrive last.
      previous = previous.then(() => this.#takeUp(JSON.parse(data))).catch(console.error);
    });
  }

  async #takeUp(change: Change): Promise<void> {
    if (this.#listeners.size === 0) return globalThis.location?.reload();
    await Promise.all(this.#mounts.map((mount) => mount.refresh?.()));
    for (const mount of this.#mounts) if (mount.refresh) this.#dropUrls(mount);
    for (const listener of [...this.#listeners]) listener(change);
  }

  #dropUrls(mount: Mount): void {
    for (const url of this.#urls.get(mount)?.values() ?? []) URL.revokeObjectURL(url);
    this.#urls.delete(mount);
  }

  /** Lets go of files, URLs and memory. */
  close(): void {
    this.#events?.close();
    for (const mount of this.#mounts.splice(0)) {
      mount.close?.();
      this.#dropUrls(mount);
    }
    this.#packs.clear();
  }
}
