import { useState } from 'preact/hooks';
import { formatBytes } from '../../base/text.ts';
import type { Tile } from '../protocol.ts';
import { nameOf } from './controls.tsx';
import { useSize } from './hooks.ts';
import { assetLink } from './requests.ts';
import { Thumbnail } from './thumbnail.tsx';

const GAP = 12;
const LABEL_HEIGHT = 46;
/** Rows are worked out again after this many pixels, which is less than the rows kept out of view. */
const SCROLL_STEP = 100;

interface Props {
  tiles: Tile[];
  tileSize: number;
  severities: Map<string, string>;
}

/** Only the rows in view are in the page, so its cost does not grow with the project. */
export function Grid({ tiles, tileSize, severities }: Props) {
  const [scroller, size] = useSize<HTMLDivElement>();
  const [scrolled, setScrolled] = useState(0);
  const columns = Math.max(1, Math.floor((size.width - GAP) / (tileSize + GAP)));
  const step = (size.width - GAP) / columns;
  const rowHeight = Math.round(tileSize * 0.85) + LABEL_HEIGHT + GAP;
  const rows = Math.ceil(tiles.length / columns);
  const first = Math.max(0, Math.min(Math.floor(scrolled / rowHeight), rows) - 1) * columns;
  const shown = size.width > 0 ? tiles.slice(first, first + (Math.ceil(size.height / rowHeight) + 3) * columns) : [];

  return (
    <div
      class="grid"
      ref={scroller}
      onScroll={(event) => setScrolled(Math.round(event.currentTarget.scrollTop / SCROLL_STEP) * SCROLL_STEP)}
    >
      <div style={{ height: `${rows * rowHeight + GAP}px` }}>
        {shown.map((tile, index) => (
          <a
            key={tile.key}
            class={`tile ${severities.get(tile.key) ?? ''}`}
            href={assetLink(tile.key)}
            title={tile.key}
            style={{
              width: `${Math.round(step - GAP)}px`,
              height: `${rowHeight - GAP}px`,
              left: `${Math.round(GAP + (index % columns) * step)}px`,
              top: `${GAP + Math.floor((first + index) / columns) * rowHeight}px`,
            }}
          >
            <Thumbnail tile={tile} />
            <b>{nameOf(tile.key)}</b>
            <small>
              <i class="dot" data-type={tile.type} />
              <span>{tile.caption ?? tile.type}</span>
              {formatBytes(tile.size)}
            </small>
          </a>
        ))}
      </div>
    </div>
  );
}
