import type { Gltf, Property } from './schema.ts';

export const DRACO = 'KHR_draco_mesh_compression';
export const MESHOPT = 'EXT_meshopt_compression';
export const MESHOPT_NAMES = [MESHOPT, 'KHR_meshopt_compression'];
export const QUANTIZATION = 'KHR_mesh_quantization';
export const INSTANCING = 'EXT_mesh_gpu_instancing';

/** Extensions that point at no accessor or buffer view, or whose pointers Kiln follows. */
const UNDERSTOOD =
  /^(KHR_(materials_.*|texture_(transform|basisu)|lights_punctual|mesh_quantization|draco_mesh_compression|meshopt_compression|animation_pointer|node_visibility|xmp_json_ld)|EXT_(meshopt_compression|mesh_gpu_instancing|texture_(webp|avif)))$/;

export function hasUnknownExtension({ extensions = {} }: Property): boolean {
  return Object.keys(extensions).some((name) => !UNDERSTOOD.test(name));
}

function usesUnknownExtension({ extensionsUsed = [] }: Gltf): boolean {
  return extensionsUsed.some((name) => !UNDERSTOOD.test(name));
}

/**
 * Every whole number inside an unknown extension, as any of them could be the number of an accessor or buffer view.
 * `namedViews` are those under a key with "view" in its name.
 */
export function numbersInUnknownExtensions(json: Gltf): { numbers: Set<number>; namedViews: Set<number> } {
  const found = { numbers: new Set<number>(), namedViews: new Set<number>() };
  const pending = usesUnknownExtension(json) ? [{ value: json as unknown, unknown: false, view: false }] : [];
  for (const { value, unknown, view } of pending) {
    if (unknown && Number.isInteger(value)) found.numbers.add(value as number);
    if (view && Number.isInteger(value)) found.namedViews.add(value as number);
    if (typeof value !== 'object' || value === null) continue;
    for (const [key, child] of Object.entries(value)) {
      if (key === 'extensions' && !unknown) {
        for (const name in child) pending.push({ value: child[name], unknown: !UNDERSTOOD.test(name), view });
      } else pending.push({ value: child, unknown, view: view || (unknown && /view/i.test(key)) });
    }
  }
  return found;
}

export function declareExtension(json: Gltf, name: string, need: 'required' | 'optional'): void {
  json.extensionsUsed = [...new Set(json.extensionsUsed).add(name)];
  if (need === 'required') json.extensionsRequired = [...new Set(json.extensionsRequired).add(name)];
}

export function undeclareExtensions(json: Gltf, names: string[]): void {
  for (const list of ['extensionsUsed', 'extensionsRequired'] as const) {
    const rest = json[list]?.filter((name) => !names.includes(name));
    json[list] = rest?.length ? rest : undefined;
  }
}

/** A copy of `holder` that lacks these extensions. */
export function withoutExtensions<T extends Property>(holder: T, names: string[]): T {
  const rest = Object.entries(holder.extensions ?? {}).filter(([name]) => !names.includes(name));
  return { ...holder, extensions: rest.length > 0 ? Object.fromEntries(rest) : undefined };
}
