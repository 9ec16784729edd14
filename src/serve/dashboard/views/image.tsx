import { useState } from 'preact/hooks';
import type { AssetDetail, FileLink } from '../../protocol.ts';
import { Choice, formatOf, nameOf, Pane } from '../controls.tsx';
import { useLoaded } from '../hooks.ts';
import { loadPicture, type Picture } from './picture.ts';
import { FITTED, Stage, ZoomChoice } from './stage.tsx';

const CHANNELS = ['R', 'G', 'B', 'A'];
const LOOSE_MIP = /_mip(\d+)[^/]*$/;

const dimensions = (picture?: Picture) => picture && `${picture.width} × ${picture.height}`;

/** Each file's levels, as `[file, level inside it]`. A loose mip belongs to the file before it. */
function variantsOf({ key, files, meta }: AssetDetail): [FileLink, number][][] {
  const variants: [FileLink, number][][] = [];
  const stemLength = key.replace(/\.[^./]*$/, '').length;
  for (const file of files) {
    const inside = file.path.endsWith('.ktx2') && typeof meta.mips === 'number' ? meta.mips : 1;
    if (LOOSE_MIP.test(file.path.slice(stemLength))) variants.at(-1)?.push([file, 0]);
    else variants.push(Array.from({ length: inside }, (_, level) => [file, level]));
  }
  return variants;
}

/** Shows one channel as grey. */
function ChannelFilter({ channel }: { channel: number }) {
  const row = [0, 1, 2, 3, 4].map((index) => Number(index === channel)).join(' ');
  return (
    <svg class="filters" aria-hidden="true">
      <filter id="channel" color-interpolation-filters="sRGB" x="0" y="0" width="1" height="1">
        <feColorMatrix values={`${row} ${row} ${row} 0 0 0 0 1`} />
      </filter>
    </svg>
  );
}

export function ImageView({ asset }: { asset: AssetDetail }) {
  const [camera, setCamera] = useState(FITTED);
  const [channel, setChannel] = useState(-1);
  const [wantedVariant, setVariant] = useState(0);
  const [wantedMip, setMip] = useState(0);
  const variants = variantsOf(asset);
  const variant = Math.min(wantedVariant, variants.length - 1);
  const levels = variants[variant] ?? [];
  const mip = Math.min(wantedMip, levels.length - 1);
  const [file, level] = levels[mip] ?? [];

  const source = useLoaded(() => asset.source && loadPicture(asset.source), [asset.source?.url]);
  const output = useLoaded(() => file && loadPicture(file, level), [file?.url, level]);
  const stage = { extent: source.value ?? output.value, camera, onMove: setCamera };
  const compression = (asset.meta.gpu_formats as { format: string }[] | undefined)?.[variant]?.format.toUpperCase();

  return (
    <>
      <div class={channel < 0 ? 'panes' : 'panes one-channel'}>
        {asset.source && (
          <Pane
            title="Source"
            facts={[formatOf(asset.key), dimensions(source.value)]}
            size={asset.source.size}
            notice={source.error}
          >
            <Stage picture={source.value} {...stage} />
          </Pane>
        )}
        {file && (
          <Pane
            title="Output"
            facts={[formatOf(file.path), compression, dimensions(output.value)]}
            size={file.size}
            notice={output.error}
          >
            <Stage picture={output.value} {...stage} />
          </Pane>
        )}
      </div>
      <div class="toolbar">
        <ChannelFilter channel={channel} />
        <ZoomChoice camera={camera} onMove={setCamera} />
        <Choice
          label="Channel"
          options={['All', ...CHANNELS].map((name, index) => [index - 1, name])}
          value={channel}
          onChange={setChannel}
        />
        <Choice
          label="File"
          options={variants.map(([[{ path }]], index) => [index, nameOf(path)])}
          value={variant}
          onChange={setVariant}
        />
        {levels.length > 1 && (
          <label class="choice">
            <span>Mip {mip}</span>
            <input
              type="range"
              aria-label="Mip"
              max={levels.length - 1}
              value={mip}
              onInput={(event) => setMip(event.currentTarget.valueAsNumber)}
            />
          </label>
        )}
      </div>
    </>
  );
}
