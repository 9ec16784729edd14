import { sortedJson } from '../../base/text.ts';
import type { Manifest } from '../../plugin/manifest.ts';
import type { Context } from '../../plugin/plugin.ts';
import { ENGINE_MOUNT, FONT_MANIFEST, MODEL_MANIFEST } from './names.ts';

/** The engine looks a path up as the game wrote it. */
function spellings(path: string): string[] {
  return path.startsWith(`${ENGINE_MOUNT}/`) ? [path, path.replace('/', '://')] : [path];
}

/** The files that lead the engine from a font's or model's source path to what was baked from it. */
export function emitManifests({ assets }: Manifest, context: Context): void {
  const baked = (wanted: string) =>
    Object.entries(assets)
      .filter(([, { type }]) => type === wanted)
      .flatMap(([path, { files }]) => spellings(path).map((key) => [key, files[0]]));
  const fonts = baked('font');
  if (fonts.length > 0) context.emit(`/${FONT_MANIFEST}`, sortedJson(Object.fromEntries(fonts)));
  context.emit(`/${MODEL_MANIFEST}`, sortedJson(Object.fromEntries(baked('mesh'))));
}
