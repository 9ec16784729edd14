import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { formatBytes } from '../../base/text.ts';
import type { AssetSize } from '../report.ts';
import { colorOf } from './colors.ts';
import { hasHeading, layOutTiles, type Measure, type Tile } from './tiles.ts';

const LABEL = { leastWidth: 48, leastHeight: 20, widthForSize: 160 };

interface TreemapProps {
  assets: AssetSize[];
  folder: string;
  measure: Measure;
  onOpen(folder: string): void;
}

function TileView({ tile, onOpen, onPoint }: { tile: Tile; onOpen(folder: string): void; onPoint(tile: Tile): void }) {
  const { x0, x1, y0, y1, value = 0, data } = tile;
  const [width, height] = [x1 - x0, y1 - y0];
  const background = data.asset && colorOf(data.asset.type);
  const labelled = data.asset ? width >= LABEL.leastWidth && height >= LABEL.leastHeight : hasHeading(tile);
  return (
    <button
      type="button"
      class={data.asset ? 'tile asset' : `tile folder depth-${tile.depth % 2}`}
      style={{ left: `${x0}px`, top: `${y0}px`, width: `${width}px`, height: `${height}px`, background }}
      aria-label={data.path}
      tabIndex={data.asset ? -1 : 0}
      onClick={() => onOpen(data.asset ? (tile.parent?.data.path ?? '') : data.path)}
      onPointerEnter={() => onPoint(tile)}
    >
      {labelled && <b>{data.name}</b>}
      {labelled && (data.asset ? height >= 2 * LABEL.leastHeight : width >= LABEL.widthForSize) && (
        <span>{formatBytes(value)}</span>
      )}
    </button>
  );
}

function detailsOf(tile: Tile): string {
  const { asset } = tile.data;
  if (!asset) return `${formatBytes(tile.value ?? 0)} in ${tile.leaves().length} assets`;
  const gpu = asset.gpuSize > 0 && `${formatBytes(asset.gpuSize)} on the GPU`;
  return [asset.type, formatBytes(asset.size), asset.files > 1 && `${asset.files} files`, gpu]
    .filter(Boolean)
    .join(' · ');
}

export function Treemap({ assets, folder, measure, onOpen }: TreemapProps) {
  const frame = useRef<HTMLDivElement>(null);
  const [[width, height], setSize] = useState([0, 0]);
  const [pointed, setPointed] = useState<Tile>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setSize([contentRect.width, contentRect.height]));
    observer.observe(frame.current as HTMLDivElement);
    return () => observer.disconnect();
  }, []);
  const tiles = useMemo(
    () =>
      layOutTiles(assets, folder, measure, width, height).map((tile) => (
        <TileView key={`${!tile.data.asset} ${tile.data.path}`} tile={tile} onOpen={onOpen} onPoint={setPointed} />
      )),
    [assets, folder, measure, width, height, onOpen],
  );
  return (
    <>
      <div class="treemap" ref={frame} onPointerLeave={() => setPointed(undefined)}>
        {tiles.length > 0 ? tiles : <p class="empty">Nothing to show</p>}
      </div>
      <p class="pointed">
        {pointed && <b>{pointed.data.path}</b>}
        {pointed ? detailsOf(pointed) : 'Point at a tile for its details. Click to open its folder.'}
      </p>
    </>
  );
}
