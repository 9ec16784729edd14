import { sortedJson } from '../base/text.ts';
import { type Layer, setsKey } from '../config/layers.ts';
import { type AssetSettings, type Configurable, resolveSettings } from '../config/settings.ts';
import { errorAt, isTable } from '../config/toml.ts';
import type { Request, Settings } from '../plugin/plugin.ts';

export interface SettingOrigin {
  /** The plugin's name, or `asset`. */
  table: string;
  key: string;
  value: unknown;
  /** Such as `default`, `preset web`, `kiln.toml:7 (rule ui/**)` or `requested by crate.gltf`. */
  origin: string;
}

export interface Asked {
  /** Keys of the assets that make this request. */
  by: string[];
  request: Request;
}

function placeOf({ origin, written }: Layer, table: string, key: string): string {
  if (!written) return origin;
  const { document, path } = written;
  // An .import.toml may leave out the table's name.
  const own = document.tables[table];
  const isFlat = path.length === 0 && !(isTable(own) && key in own);
  const { line } = errorAt(document, isFlat ? [key] : [...path, table, key], '');
  const place = line === undefined ? document.file : `${document.file}:${line}`;
  return path.length === 0 ? place : `${place} (${origin})`;
}

/** Every setting of one table. A key has several rows when requests give it several values, one for each variant. */
export function settingOrigins(owner: Configurable, settings: AssetSettings, asked: Asked[]): SettingOrigin[] {
  const table = owner.name;
  const variants = (asked.length > 0 ? asked : [{ by: [], request: {} }]).map(({ by, request }: Asked) => ({
    by,
    requested: request[table],
    values: resolveSettings(owner, settings.unresolved(table), request[table]) as Settings,
  }));
  return Object.keys(owner.settings?.entries ?? {}).flatMap((key) => {
    const layer = settings.layers.findLast((candidate) => setsKey(candidate, table, key));
    const otherwise = layer ? placeOf(layer, table, key) : 'default';
    const rows = new Map<string, { value: unknown; askers: string[] }>();
    for (const { by, requested, values } of variants) {
      const value = values[key];
      if (value === undefined) continue;
      const row = rows.get(sortedJson(value)) ?? { value, askers: [] };
      if (requested?.[key] !== undefined && !layer?.written) row.askers.push(...by);
      rows.set(sortedJson(value), row);
    }
    return [...rows.values()].map(({ value, askers }) => {
      const origin = askers.length > 0 ? `requested by ${[...new Set(askers)].sort().join(', ')}` : otherwise;
      return { table, key, value, origin };
    });
  });
}
