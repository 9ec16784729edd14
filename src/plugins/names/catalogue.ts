import { compareText } from '../../base/text.ts';
import type { Json, Manifest, Meta } from '../../plugin/manifest.ts';

export const PART_KINDS = ['frame', 'animation', 'clip'] as const;

/** An asset, and the names of the things inside it. */
export interface Named extends Record<(typeof PART_KINDS)[number], string[]> {
  key: string;
  type: string;
}

/** Plugins describe parts as a list of names, a list of objects that have a `name`, or a table by name. */
function namesIn(parts: Json | undefined): string[] {
  if (typeof parts !== 'object' || parts === null) return [];
  const names = Array.isArray(parts) ? parts.map((part) => (part as Meta | null)?.name ?? part) : Object.keys(parts);
  return [...new Set(names.filter((name) => typeof name === 'string'))].sort();
}

export function catalogueOf({ assets }: Manifest): Named[] {
  return Object.entries(assets)
    .sort(([a], [b]) => compareText(a, b))
    .map(([key, { type, meta }]) => ({
      key,
      type,
      frame: namesIn(meta.frames),
      animation: namesIn(meta.animations),
      clip: namesIn(meta.clips),
    }));
}
