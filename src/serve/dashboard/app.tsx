import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../base/errors.ts';
import { formatBytes } from '../../base/text.ts';
import { followStatus } from '../browser/follow-status.ts';
import type { Catalog, Status } from '../protocol.ts';
import { AssetPage } from './asset-page.tsx';
import { Choice } from './controls.tsx';
import { type Filter, filterTiles, NO_FILTER, shippedSize } from './filter.ts';
import { Grid } from './grid.tsx';
import { useLoaded } from './hooks.ts';
import { Problems, severitiesOf } from './problems.tsx';
import { apiUrl, assetLink, getJson, post } from './requests.ts';
import { Sidebar, typeName } from './sidebar.tsx';

function usePlace() {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => addEventListener('hashchange', () => setHash(location.hash)), []);
  const place = new URLSearchParams(hash.slice(1));
  return { asset: place.get('asset') ?? undefined, problems: place.has('problems') };
}

function StatusLight({ status }: { status?: Status }) {
  const errors = status?.errorCount ?? 0;
  const [look, text] = !status
    ? ['off', 'Not connected']
    : status.busy
      ? ['busy', 'Cooking…']
      : errors > 0
        ? ['error', `${errors} error${errors > 1 ? 's' : ''}`]
        : ['ok', 'Up to date'];
  return (
    <a class={`light ${look}`} href="#problems" aria-live="polite">
      {text}
    </a>
  );
}

export function App() {
  const [status, setStatus] = useState<Status>();
  const [revision, setRevision] = useState('');
  const [filter, setFilter] = useState(NO_FILTER);
  const [tileSize, setTileSize] = useState(148);
  const search = useRef<HTMLInputElement>(null);
  const { asset, problems } = usePlace();

  useEffect(() => {
    followStatus((next) => {
      setStatus(next);
      if (next) setRevision(`${next.page} ${next.revision}`);
    });
  }, []);
  const { value: catalog } = useLoaded(() => (revision ? getJson<Catalog>(apiUrl('catalog')) : undefined), [revision]);
  const tiles = useMemo(() => filterTiles(catalog?.tiles ?? [], filter), [catalog, filter]);
  const severities = useMemo(() => severitiesOf(catalog?.diagnostics ?? []), [catalog]);
  useEffect(() => {
    document.title = catalog ? `${catalog.name} · Kiln` : 'Kiln';
  }, [catalog]);

  const at = asset === undefined ? -1 : tiles.findIndex(({ key }) => key === asset);
  const [previous, next] = at < 0 ? [] : [tiles[at - 1], tiles[at + 1]].map((tile) => tile && assetLink(tile.key));
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const typing = (event.target as Element).matches('input, select, textarea, audio');
      if (typing || event.altKey || event.ctrlKey || event.metaKey) return;
      const link = { Escape: '#', ArrowLeft: previous, ArrowRight: next }[event.key];
      if (link) location.hash = link;
      if (event.key !== '/') return;
      event.preventDefault();
      search.current?.select();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, [previous, next]);

  const narrow = (change: Partial<Filter>) => {
    setFilter({ ...filter, ...change });
    if (asset !== undefined || problems) location.hash = '';
  };
  const build = () => post(apiUrl('build')).catch((error) => alert(messageOf(error)));

  return (
    <div class="app">
      <header class="top">
        <a class="brand" href="#all">
          <img src="icon.svg" alt="" />
          <b>{catalog?.name ?? 'Kiln'}</b>
          {catalog?.preset && <span class="chip">{catalog.preset}</span>}
        </a>
        <input
          ref={search}
          type="search"
          aria-label="Search"
          placeholder="Search assets and sprites  ( / )"
          value={filter.words}
          onInput={(event) => narrow({ words: event.currentTarget.value })}
        />
        <StatusLight status={status} />
        {catalog?.manual && (
          <button type="button" onClick={build}>
            Build
          </button>
        )}
        {catalog?.game && (
          <a class="button primary" href={catalog.game} target="_blank" rel="noopener">
            Play
          </a>
        )}
      </header>
      {/* The library stays in place under an asset's page, so that it keeps its scroll position. */}
      <div class="library" inert={asset !== undefined}>
        <Sidebar catalog={catalog} filter={filter} problems={problems} onChange={narrow} />
        {problems ? (
          catalog && <Problems catalog={catalog} />
        ) : (
          <main>
            <div class="toolbar">
              <h1>{[typeName(filter.type), filter.folder].filter(Boolean).join(' in ') || 'All assets'}</h1>
              <output>
                {tiles.length.toLocaleString('en')} shown · {formatBytes(shippedSize(tiles))}
              </output>
              <Choice
                label="Sort"
                options={[
                  [false, 'Name'],
                  [true, 'Size'],
                ]}
                value={filter.bySize}
                onChange={(bySize) => narrow({ bySize })}
              />
              <input
                type="range"
                aria-label="Thumbnail size"
                min={96}
                max={256}
                value={tileSize}
                onInput={(event) => setTileSize(event.currentTarget.valueAsNumber)}
              />
            </div>
            <Grid key={JSON.stringify(filter)} tiles={tiles} tileSize={tileSize} severities={severities} />
            {tiles.length === 0 && (
              <p class="notice">
                {!catalog || status?.busy ? 'Cooking…' : filter.words ? 'Nothing matches.' : 'No assets here.'}
              </p>
            )}
          </main>
        )}
      </div>
      {asset !== undefined && <AssetPage assetKey={asset} revision={revision} previous={previous} next={next} />}
    </div>
  );
}
