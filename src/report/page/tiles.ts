import { type HierarchyRectangularNode, hierarchy, treemap, treemapSquarify } from 'd3-hierarchy';
import type { AssetSize } from '../report.ts';

export type Measure = 'size' | 'gpuSize';

/** An asset or a folder. */
export interface Item {
  name: string;
  path: string;
  asset?: AssetSize;
  children: Item[];
}

export type Tile = HierarchyRectangularNode<Item>;

const HEADING = { height: 20, leastWidth: 56, leastHeight: 44 };
/** In square pixels. Smaller tiles cannot be seen, and thousands of them would slow the page. */
const LEAST_AREA = 6;

function treeOf(assets: AssetSize[], folder: string): Item {
  const root: Item = { name: '', path: folder, children: [] };
  const folders = new Map<string, Item>();
  for (const asset of assets) {
    const names = asset.key.slice(folder ? folder.length + 1 : 0).split('/');
    let parent = root;
    for (const name of names.slice(0, -1)) {
      const path = parent.path ? `${parent.path}/${name}` : name;
      if (!folders.has(path)) {
        folders.set(path, { name, path, children: [] });
        parent.children.push(folders.get(path) as Item);
      }
      parent = folders.get(path) as Item;
    }
    parent.children.push({ name: names.at(-1) as string, path: asset.key, asset, children: [] });
  }
  return { ...root, children: root.children.map(collapse) };
}

/** A folder that holds only a folder is one tile, not a stack of headings. */
function collapse(item: Item): Item {
  const [only, second] = item.children;
  if (only && !second && !only.asset) return collapse({ ...only, name: `${item.name}/${only.name}` });
  return { ...item, children: item.children.map(collapse) };
}

export function hasHeading({ depth, x0, x1, y0, y1 }: Tile): boolean {
  return depth > 0 && x1 - x0 >= HEADING.leastWidth && y1 - y0 >= HEADING.leastHeight;
}

/** The tiles of `assets`, which all lie below `folder`. A folder comes before its contents. */
export function layOutTiles(
  assets: AssetSize[],
  folder: string,
  measure: Measure,
  width: number,
  height: number,
): Tile[] {
  const root = hierarchy(
    treeOf(
      assets.filter((asset) => asset[measure] > 0),
      folder,
    ),
  )
    .sum(({ asset }) => asset?.[measure] ?? 0)
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  const layout = treemap<Item>()
    .tile(treemapSquarify.ratio(1.2))
    .size([width, height])
    .round(true)
    .paddingInner(({ depth }) => (depth === 0 ? 3 : 0))
    .paddingOuter((tile) => (hasHeading(tile) ? 3 : 0))
    .paddingTop((tile) => (hasHeading(tile) ? HEADING.height : 0));
  return layout(root)
    .descendants()
    .filter(({ depth, x0, x1, y0, y1 }) => depth > 0 && (x1 - x0) * (y1 - y0) >= LEAST_AREA);
}
