import { useMemo } from 'preact/hooks';
import { formatBytes } from '../../base/text.ts';
import type { Catalog, Tile } from '../protocol.ts';
import { type Filter, shippedSize } from './filter.ts';

const TYPE_NAMES = new Map(
  Object.entries({
    texture: 'Textures',
    atlas: 'Atlases',
    sprite: 'Sprites',
    mesh: 'Models',
    font: 'Fonts',
    audio: 'Sounds',
    shader: 'Shaders',
    data: 'Data',
    file: 'Other files',
    part: 'Parts of assets',
    unbuilt: 'Not built',
  }),
);

export const typeName = (type: string) => TYPE_NAMES.get(type) ?? type;

interface Folder {
  size: number;
  folders: Map<string, Folder>;
}

function folderTree(tiles: Tile[]): Folder {
  const root: Folder = { size: 0, folders: new Map() };
  const groups = new Set(tiles.map(({ partOf, key }) => partOf && key.startsWith(`${partOf}/`) && partOf));
  for (const tile of tiles) {
    const size = shippedSize([tile]);
    let folder = root;
    for (const name of tile.key.split('/').slice(0, groups.has(tile.key) ? undefined : -1)) {
      const inner = folder.folders.get(name) ?? { size: 0, folders: new Map() };
      folder.folders.set(name, inner);
      inner.size += size;
      folder = inner;
    }
  }
  return root;
}

interface Props {
  catalog?: Catalog;
  filter: Filter;
  problems: boolean;
  onChange(change: Partial<Filter>): void;
}

function Folders({ parent, path, ...props }: Pick<Props, 'filter' | 'onChange'> & { parent: Folder; path: string }) {
  return (
    <ul>
      {[...parent.folders].map(([name, folder]) => {
        const own = path + name;
        const isChosen = props.filter.folder === own;
        const isOpen = `${props.filter.folder}/`.startsWith(`${own}/`);
        return (
          <li key={name}>
            <button
              type="button"
              aria-pressed={isChosen}
              title={name}
              onClick={() => props.onChange({ folder: isChosen ? path.slice(0, -1) : own })}
            >
              <i class="twist">{folder.folders.size === 0 ? '' : isOpen ? '▾' : '▸'}</i>
              <span>{name}</span>
              <small>{folder.size > 0 && formatBytes(folder.size)}</small>
            </button>
            {isOpen && <Folders parent={folder} path={`${own}/`} {...props} />}
          </li>
        );
      })}
    </ul>
  );
}

function countTypes(tiles: Tile[]): [string, number][] {
  const counts = new Map([...TYPE_NAMES.keys()].map((type) => [type, 0]));
  for (const { type } of tiles) counts.set(type, (counts.get(type) ?? 0) + 1);
  return [...counts].filter(([, count]) => count > 0);
}

export function Sidebar({ catalog, filter, problems, onChange }: Props) {
  const { tiles = [], diagnostics = [] } = catalog ?? {};
  const [tree, types] = useMemo(() => [folderTree(tiles), countTypes(tiles)] as const, [tiles]);
  return (
    <nav class="sidebar">
      <button type="button" aria-pressed={!problems && !filter.type} onClick={() => onChange({ type: '', folder: '' })}>
        <i class="dot" />
        <span>Everything</span>
        <small>{formatBytes(shippedSize(tiles))}</small>
      </button>
      {types.map(([type, count]) => (
        <button
          key={type}
          type="button"
          aria-pressed={!problems && filter.type === type}
          onClick={() => onChange({ type })}
        >
          <i class="dot" data-type={type} />
          <span>{typeName(type)}</span>
          <small>{count.toLocaleString('en')}</small>
        </button>
      ))}
      <a href="#problems" aria-current={problems}>
        <i class="dot" data-type={diagnostics.length > 0 ? 'problem' : 'part'} />
        <span>Problems</span>
        <small>{diagnostics.length}</small>
      </a>
      <h2>Folders</h2>
      <Folders parent={tree} path="" filter={filter} onChange={onChange} />
    </nav>
  );
}
