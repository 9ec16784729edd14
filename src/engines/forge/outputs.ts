import { joinPath } from '../../base/paths.ts';
import type { Asset, Context } from '../../plugin/plugin.ts';

/** Outputs are named after this: a path from the output's root, with no extension. */
export function baseOf({ folder, stem }: Asset<unknown>): string {
  return joinPath(folder, stem);
}

/** Forge's loader works names out from one another, so they are never hashed. Takes and returns a path from the root. */
export function emitFile(context: Context, path: string, data: Uint8Array | string): string {
  return context.emit(`/${path}`, data, { fixedName: true }).slice(1);
}

export function jsonText(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** The loader opens a texture's sidecar, so that one ships. A model's is only for tools. */
export function emitSidecar(context: Context, base: string, fields: object, support = false): void {
  context.emit(`/${base}.meta.json`, jsonText(fields), { fixedName: true, support });
}

/** The sidecar of one of a model's plugins. Bundlers match `output` and `dependencies` to paths from the root. */
export function emitModelSidecar(
  asset: Asset<unknown>,
  context: Context,
  plugin: string,
  fields: { output: string; dependencies: string[]; format_version: number } & Record<string, unknown>,
): void {
  emitSidecar(context, `${baseOf(asset)}.${plugin}`, { source: asset.name, ...fields }, true);
}
