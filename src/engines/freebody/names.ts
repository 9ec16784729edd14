import { sha256 } from '../../base/hash.ts';
import { joinPath } from '../../base/paths.ts';
import type { Asset } from '../../plugin/plugin.ts';

export const PROJECT_FILE = 'fbproject.toml';
/** Where `engine://` leads in a pack. */
export const ENGINE_MOUNT = 'engine';
export const ATLAS_STEM = '_ENGINE_atlas';
export const FONT_FOLDER = '_ENGINE_fonts';
export const FONT_MANIFEST = '_ENGINE_font_manifest.json';
export const MODEL_FOLDER = '_ENGINE_models';
export const MODEL_MANIFEST = '_ENGINE_model_manifest.json';

/** The images that the engine has a loader for. */
export const TEXTURE_EXTENSIONS = ['.png', '.jpg', '.jpeg', '.webp'];

/** What development builds leave in the asset folder, and what makes the engine's assets a Python package. */
export const NOT_SOURCES = ['./_ENGINE_*', '_ENGINE_*/**', `${ENGINE_MOUNT}/**/__init__.py`];

const MAX_NAME_BYTES = 200;

/** `ui/a.ttf` gives `ui__a`. A name that another path could also give, or that is too long, ends in a hash. */
export function flatName({ path, folder, stem }: Pick<Asset, 'path' | 'folder' | 'stem'>): string {
  const whole = joinPath(folder, stem);
  const flat = whole.replaceAll('/', '__');
  if (!/__|_\/|\/_/.test(whole) && Buffer.byteLength(flat) <= MAX_NAME_BYTES) return flat;
  return `${[...flat].slice(-MAX_NAME_BYTES / 4).join('')}-${sha256(path).slice(0, 8)}`;
}
