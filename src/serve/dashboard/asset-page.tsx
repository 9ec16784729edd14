import { useState } from 'preact/hooks';
import type { AssetDetail } from '../protocol.ts';
import { nameOf } from './controls.tsx';
import { useLoaded } from './hooks.ts';
import { Inspector } from './inspector.tsx';
import { Problem } from './problems.tsx';
import { apiUrl, getJson } from './requests.ts';
import { AtlasView } from './views/atlas.tsx';
import { FontView } from './views/font.tsx';
import { ImageView } from './views/image.tsx';
import { ModelView } from './views/model.tsx';
import { SoundView } from './views/sound.tsx';
import { TextView } from './views/text.tsx';

const VIEWS = { image: ImageView, model: ModelView, font: FontView, sound: SoundView };

function viewOf({ type, preview, files }: AssetDetail) {
  if (type === 'atlas' && files[0]?.path.endsWith('.json')) return AtlasView;
  return preview ? VIEWS[preview.kind] : TextView;
}

interface Props {
  assetKey: string;
  revision: string;
  previous?: string;
  next?: string;
}

export function AssetPage({ assetKey, revision, previous, next }: Props) {
  const [saves, setSaves] = useState(0);
  const { value: asset, error } = useLoaded(
    () => getJson<AssetDetail>(apiUrl('asset', assetKey)),
    [assetKey, revision, saves],
  );
  const View = asset && viewOf(asset);
  const key = asset?.key ?? assetKey;
  return (
    <article class="asset">
      <main>
        <div class="toolbar">
          <a class="button" href="#all" title="Esc">
            ← Library
          </a>
          <h1>
            <span>{key.slice(0, -nameOf(key).length)}</span>
            {nameOf(key)}
          </h1>
          <a class="button" href={previous} aria-label="Previous">
            ‹
          </a>
          <a class="button" href={next} aria-label="Next">
            ›
          </a>
        </div>
        <div class="problems">
          {asset?.diagnostics.map((one, index) => (
            <Problem key={index} diagnostic={one} />
          ))}
        </div>
        {View ? <View key={asset.key} asset={asset} /> : <p class="notice">{error}</p>}
      </main>
      {asset && <Inspector key={asset.key} asset={asset} onSaved={() => setSaves((count) => count + 1)} />}
    </article>
  );
}
