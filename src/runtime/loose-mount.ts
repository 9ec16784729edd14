import { bodyOf, request } from './http.ts';
import { MANIFEST, type Mount, parseManifest } from './mount.ts';
import { type Bytes, beside, failure, fs, type Place } from './platform.ts';

/** A build's output folder. Only the files that its manifest lists are there, as in a pack. */
export async function mountFolder(folder: Place): Promise<Mount> {
  async function load<T>(path: string, parse: (bytes: Bytes) => T): Promise<T> {
    const place = beside(folder, path);
    try {
      return parse(
        place instanceof URL ? await bodyOf(await request(place)) : new Uint8Array(fs?.readFileSync(place) ?? []),
      );
    } catch (error) {
      throw failure(place, error);
    }
  }
  async function loadManifest() {
    const { assets, generated } = await load(MANIFEST, parseManifest);
    return { assets, files: new Set([MANIFEST, ...[...assets.values(), ...generated].flatMap(({ files }) => files)]) };
  }
  let manifest = await loadManifest();
  let builds = 0;

  return {
    files: async (key) => manifest.assets.get(key)?.files ?? (manifest.files.has(key) ? [key] : undefined),
    read: async (path) => (manifest.files.has(path) ? load(path, (bytes) => bytes) : undefined),
    describe: async (key) => manifest.assets.get(key),
    keys: async () => [...manifest.assets.keys()],
    // Groups exist only in packs: here, every one is at hand already.
    group: () => ({ total: 0, load: async () => {} }),
    // Browsers and engines cache by URL, so each build has its own.
    url: (path) => (folder instanceof URL ? `${beside(folder, path)}${builds ? `?v=${builds}` : ''}` : undefined),
    async refresh() {
      manifest = await loadManifest();
      builds++;
    },
  };
}
