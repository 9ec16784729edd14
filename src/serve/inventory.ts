import type { Diagnostic } from '../base/errors.ts';
import { sha256 } from '../base/hash.ts';
import { splitPath } from '../base/paths.ts';
import type { FileFacts } from '../build/result.ts';
import { SIDECAR } from '../build/source-table.ts';
import { IMAGE_EXTENSIONS } from '../media/image/formats.ts';
import type { ManifestEntry, Meta } from '../plugin/manifest.ts';
import type { Side } from './asset-files.ts';
import { type AssetDetail, type FileLink, KILN_PATH, type Tile } from './protocol.ts';
import type { Snapshot } from './watcher.ts';

const BROWSER_IMAGE = /\.(png|jpe?g|webp|avif|gif|svg)$/i;
/** Below this, an image is its own thumbnail. */
const SMALL_BYTES = 16_000;
const PREVIEWS = [
  ['model', /\.(glb|gltf)$/i],
  ['font', /\.(ttf|otf|woff2?)$/i],
  ['sound', /\.(wav|ogg|opus|mp3|flac)$/i],
] as const;

/** `2.png` comes before `10.png`. */
const inHumanOrder = new Intl.Collator('en', { numeric: true }).compare;
const isImage = (path: string) => (IMAGE_EXTENSIONS as readonly string[]).includes(splitPath(path).extension);
const totalSize = (files: (FileFacts | undefined)[]) => files.reduce((sum, file) => sum + (file?.size ?? 0), 0);

function urlOf(route: string, path: string, { hash }: FileFacts): string {
  return `${KILN_PATH}${route}/${path.split('/').map(encodeURIComponent).join('/')}?v=${hash.slice(0, 12)}`;
}

function captionOf({ width, height, frames, triangles, duration, glyphs }: Meta): string | undefined {
  if (width && height) return `${width} × ${height}`;
  if (Array.isArray(frames)) return `${frames.length} frames`;
  if (typeof triangles === 'number') return `${triangles.toLocaleString('en')} tris`;
  if (typeof duration === 'number') return `${duration.toFixed(duration < 10 ? 2 : 0)} s`;
  return typeof glyphs === 'number' ? `${glyphs} glyphs` : undefined;
}

/** One build's assets and sources, as the dashboard shows them. */
class Inventory {
  readonly tiles: Tile[];
  /** The plugin that made each group, and its members. */
  readonly groups = new Map<string, { plugin: string; members: string[] }>();
  readonly partOf = new Map<string, string>();
  readonly #snapshot: Snapshot;
  readonly #entries: Map<string, ManifestEntry>;

  constructor(snapshot: Snapshot) {
    const { result, state } = snapshot;
    this.#snapshot = snapshot;
    this.#entries = new Map(Object.entries(result.manifest.assets));
    for (const [name, { groups, consumed }] of state.records().plans) {
      const owner = name.slice(name.indexOf(' ') + 1);
      for (const path of consumed) if (path !== owner && this.#entries.has(owner)) this.partOf.set(path, owner);
      for (const [key, members] of groups) {
        this.groups.set(key, { plugin: owner, members });
        for (const path of members) if (path !== key) this.partOf.set(path, key);
      }
    }
    const keys = new Set([...this.#entries.keys(), ...this.groups.keys(), ...result.sources.keys()]);
    this.tiles = [...keys].sort(inHumanOrder).map((key) => this.#tile(key));
  }

  #facts(side: Side, path: string): FileFacts | undefined {
    return this.#snapshot.result[side === 'source' ? 'sources' : 'outputs'].get(path);
  }

  #preview(side: Side, path: string): Tile['preview'] {
    const facts = this.#facts(side, path);
    if (!facts) return undefined;
    if (isImage(path)) {
      const asItIs = facts.size < SMALL_BYTES && BROWSER_IMAGE.test(path);
      return { kind: 'image', url: urlOf(asItIs ? side : `thumbnail/${side}`, path, facts) };
    }
    const kind = PREVIEWS.find(([, pattern]) => pattern.test(path))?.[0];
    return kind && { kind, url: urlOf(side, path, facts) };
  }

  #tile(key: string): Tile {
    const entry = this.#entries.get(key);
    const files = entry?.files ?? [];
    const partOf = entry ? undefined : this.partOf.get(key);
    const isSprite = partOf !== undefined && this.#entries.get(partOf)?.type === 'atlas';
    const [member] = this.groups.get(key)?.members ?? [];
    const places: [Side, string][] = [
      ['source', key],
      ['output', files.find((path) => this.#preview('output', path)) ?? ''],
      ['source', member ?? ''],
    ];
    // A cooked model is one file, and any model format becomes one that the viewer reads.
    if (files[0]?.endsWith('.glb')) places.shift();
    const preview = places.reduce<Tile['preview']>((found, place) => found ?? this.#preview(...place), undefined);
    if (preview?.kind === 'model') {
      // It looks different when one of its textures does.
      const textures = entry?.dependencies.flatMap((other) => this.#entries.get(other)?.files ?? []) ?? [];
      preview.url += sha256(textures.map((path) => this.#facts('output', path)?.hash).join()).slice(0, 8);
    }
    return {
      key,
      type: entry?.type ?? (isSprite ? 'sprite' : partOf === undefined ? 'unbuilt' : 'part'),
      size: totalSize(entry ? files.map((path) => this.#facts('output', path)) : [this.#facts('source', key)]),
      caption: entry && captionOf(entry.meta),
      partOf,
      preview,
    };
  }

  #link(side: Side, path: string): FileLink[] {
    const facts = this.#facts(side, path);
    if (!facts) return [];
    const url = urlOf(side, path, facts);
    const converted = isImage(path) ? urlOf(`picture/${side}`, path, facts) : undefined;
    return [
      { path, size: facts.size, url, picture: BROWSER_IMAGE.test(path) || /\.ktx2$/i.test(path) ? url : converted },
    ];
  }

  #uses(key: string): string[] {
    const reads = this.#snapshot.state.records().assets.get(key)?.reads ?? [];
    const read = reads.filter(([kind, , answer]) => kind === 'file' && answer).map(([, path]) => path);
    const members = this.groups.get(key)?.members ?? [];
    return [...new Set([...(this.#entries.get(key)?.dependencies ?? []), ...members, ...read])].filter(
      (path) => path !== key,
    );
  }

  detail(key: string, diagnostics: Diagnostic[]): AssetDetail | undefined {
    const tile = this.tiles.find((candidate) => candidate.key === key);
    if (!tile) return undefined;
    const entry = this.#entries.get(key);
    const record = this.#snapshot.state.records().assets.get(key);
    const uses = this.#uses(key).sort(inHumanOrder);
    const parts = uses.filter((path) => !this.#entries.has(path) || this.partOf.get(path) === key);
    return {
      ...tile,
      source: this.#link('source', key)[0],
      sourceSize: totalSize([key, ...parts].map((path) => this.#facts('source', path))),
      files: (entry?.files ?? []).flatMap((path) => this.#link('output', path)),
      meta: entry?.meta ?? {},
      uses,
      usedBy: [...this.#entries.keys()].filter((other) => this.#uses(other).includes(key)),
      lastCook: record && { reason: record.reason, milliseconds: record.milliseconds },
      diagnostics: diagnostics.filter(
        ({ file, message }) => file.replace(SIDECAR, '') === key || message.endsWith(`(in ${key})`),
      ),
    };
  }
}

const inventories = new WeakMap<Snapshot, Inventory>();

export function inventoryOf(snapshot: Snapshot): Inventory {
  const inventory = inventories.get(snapshot) ?? new Inventory(snapshot);
  inventories.set(snapshot, inventory);
  return inventory;
}
