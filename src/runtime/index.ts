import { Assets } from './assets.ts';
import { fs } from './platform.ts';
import type { Source } from './settings.ts';

export type { Assets, Change } from './assets.ts';
export type { OnProgress } from './mount.ts';
export type { PackageSettings, Source } from './settings.ts';
export { update, updateFile } from './update.ts';

/** Tried in turn when no package says where the assets are. The build comes before a bundle, which may be older. */
const USUAL_PLACES = ['assets.kpak', 'build/assets/', 'build/assets.kpak'];

async function mountUsual(assets: Assets): Promise<void> {
  const errors = [];
  for (const place of USUAL_PLACES.filter((path) => fs?.existsSync(path) ?? true)) {
    try {
      return await assets.mount(place);
    } catch (error) {
      if (fs) throw error;
      errors.push(`\n${(error as Error).message}`);
    }
  }
  throw new Error(`found no assets in ${USUAL_PLACES.join(', ')}; run kiln build${errors.join('')}`);
}

/**
 * Opens this package's assets, or the given packs and folders, of which later ones win.
 * `open<AssetPath>()`, with the generated names, makes a wrong path a type error.
 *
 *     const assets = await open();
 *     const level = await assets.json('levels/1.json');
 *     image.src = await assets.url('ui/ok.png');
 */
export async function open<Key extends string = string>(sources?: Source | Source[]): Promise<Assets<Key>> {
  const assets = new Assets<Key>();
  const settings = sources === undefined ? globalThis.KILN_ASSETS : { sources: [sources].flat() };
  try {
    if (!settings) await mountUsual(assets);
    for (const source of settings?.sources ?? []) await assets.mount(source);
    if (settings?.events && globalThis.EventSource) assets.follow(settings.events);
    return assets;
  } catch (error) {
    assets.close();
    throw error;
  }
}
