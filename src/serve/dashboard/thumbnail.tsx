import { useState } from 'preact/hooks';
import type { Tile } from '../protocol.ts';
import { formatOf } from './controls.tsx';
import { loadFace } from './font-face.ts';
import { useLoaded } from './hooks.ts';
import { loadPeaks, Waveform } from './waveform.tsx';

/** Tiles that only pass by in a scroll start no work. */
const SETTLE_MS = 120;
const LARGEST_SOUND = 8_000_000;
const LARGEST_ENLARGEMENT = 5;

const drawn = new Map<string, Promise<unknown>>();
let queue: Promise<unknown> = Promise.resolve();

/** Draws one preview at a time, each once, and none whose tile has gone. */
function useDrawn<T>(url: string, draw: (url: string) => Promise<T>): T | undefined {
  const load = async (signal: AbortSignal) => {
    if (drawn.has(url)) return drawn.get(url) as Promise<T>;
    await new Promise((resume) => setTimeout(resume, SETTLE_MS));
    const turn = queue.then(() => {
      signal.throwIfAborted();
      if (!drawn.has(url)) drawn.set(url, draw(url));
      return drawn.get(url) as Promise<T>;
    });
    queue = turn.catch(() => {});
    return turn;
  };
  return useLoaded(load, [url]).value;
}

type Props = { url: string; tile: Tile };

const Label = ({ tile }: { tile: Tile }) => <span class="format">{formatOf(tile.key).slice(0, 8)}</span>;

function ImageThumbnail({ url, tile }: Props) {
  const [failed, setFailed] = useState('');
  const enlarge = ({ currentTarget: image }: { currentTarget: HTMLImageElement }) => {
    image.style.maxWidth = `${image.naturalWidth * LARGEST_ENLARGEMENT}px`;
    image.style.maxHeight = `${image.naturalHeight * LARGEST_ENLARGEMENT}px`;
    image.style.imageRendering = Math.max(image.naturalWidth, image.naturalHeight) <= 48 ? 'pixelated' : '';
  };
  if (failed === url) return <Label tile={tile} />;
  return <img src={url} alt="" decoding="async" onLoad={enlarge} onError={() => setFailed(url)} />;
}

function ModelThumbnail({ url, tile }: Props) {
  const picture = useDrawn(url, async () => (await import('./three/model-thumbnail.ts')).drawModel(url));
  return picture ? <img src={picture} alt="" /> : <Label tile={tile} />;
}

function FontThumbnail({ url, tile }: Props) {
  const fontFamily = useDrawn(url, loadFace);
  if (!fontFamily) return <Label tile={tile} />;
  return (
    <span class="letters" style={{ fontFamily }}>
      Aa
    </span>
  );
}

function SoundThumbnail({ url, tile }: Props) {
  const peaks = useDrawn(url, async () => (tile.size < LARGEST_SOUND ? loadPeaks(url, 40) : undefined));
  return peaks ? <Waveform peaks={peaks} /> : <Label tile={tile} />;
}

const KINDS = { image: ImageThumbnail, model: ModelThumbnail, font: FontThumbnail, sound: SoundThumbnail };

export function Thumbnail({ tile }: { tile: Tile }) {
  const { preview } = tile;
  const Preview = preview && KINDS[preview.kind];
  return (
    <span class={`thumbnail ${preview?.kind ?? ''}`}>
      {Preview ? <Preview url={preview.url} tile={tile} /> : <Label tile={tile} />}
    </span>
  );
}
