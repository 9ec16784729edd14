import type { Tile } from '../protocol.ts';

export interface Filter {
  words: string;
  /** Empty for all. */
  type: string;
  folder: string;
  bySize: boolean;
}

export const NO_FILTER: Filter = { words: '', type: '', folder: '', bySize: false };

/** Without case or accents. */
export const searchable = (text: string) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

export const shippedSize = (tiles: Tile[]) =>
  tiles.reduce((sum, { size, partOf, type }) => sum + (partOf === undefined && type !== 'unbuilt' ? size : 0), 0);

/** What lies inside another asset is left out, unless it is searched for or its folder or type is chosen. */
export function filterTiles(tiles: Tile[], { words, type, folder, bySize }: Filter): Tile[] {
  const wanted = searchable(words).split(/\s+/).filter(Boolean);
  const isListed = ({ partOf }: Tile) =>
    partOf === undefined || wanted.length > 0 || type !== '' || `${folder}/`.startsWith(`${partOf}/`);
  const matches = (text: string) => wanted.every((word) => text.includes(word));
  const found = tiles.filter(
    (tile) =>
      (type === '' || tile.type === type) &&
      (folder === '' || `${tile.key}/`.startsWith(`${folder}/`)) &&
      isListed(tile) &&
      (wanted.length === 0 || matches(searchable(tile.key))),
  );
  return bySize ? found.sort((a, b) => b.size - a.size) : found;
}
