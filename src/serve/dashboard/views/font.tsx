import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { AssetDetail, FileLink } from '../../protocol.ts';
import { formatOf, Pane, Toggle } from '../controls.tsx';
import { loadFace } from '../font-face.ts';
import { useLoaded } from '../hooks.ts';
import { drawBakedText, loadBakedFont } from './baked-text.ts';

const SIZES = [96, 56, 36, 24, 16, 12];
const SPECIMEN = ['ABCDEFGHIJKLMNOPQRSTUVWXYZ', 'abcdefghijklmnopqrstuvwxyz', '0123456789 &@!?%()'];

function Samples({ text, line }: { text: string; line(text: string, size: number): ComponentChildren }) {
  const lines = [...SIZES.map((size) => [text, size] as const), ...SPECIMEN.map((row) => [row, 24] as const)];
  return (
    <div class="samples">
      {lines.map(([words, size], index) => (
        <div key={index} style={{ height: `${size * 1.5}px` }}>
          <small>{index < SIZES.length && size}</small>
          {line(words, size)}
        </div>
      ))}
    </div>
  );
}

function FacePane({ title, file, text }: { title: string; file: FileLink; text: string }) {
  const { value: fontFamily, error } = useLoaded(() => loadFace(file.url), [file.url]);
  return (
    <Pane title={title} facts={[formatOf(file.path)]} size={file.size} notice={error && 'This format has no preview.'}>
      {fontFamily && (
        <Samples
          text={text}
          line={(words, size) => <span style={{ fontFamily, fontSize: `${size}px` }}>{words}</span>}
        />
      )}
    </Pane>
  );
}

function BakedPane({ asset, text, showPages }: { asset: AssetDetail; text: string; showPages: boolean }) {
  const { value: font, error } = useLoaded(() => loadBakedFont(asset), [asset.files.map(({ url }) => url).join()]);
  return (
    <Pane
      title="Output"
      facts={[String(asset.meta.format).toUpperCase(), asset.caption]}
      size={asset.size}
      notice={error}
    >
      {showPages ? (
        <div class="samples">
          {asset.files.map(({ picture, path }) => picture && <img key={path} src={picture} alt={path} />)}
        </div>
      ) : (
        font && (
          <Samples
            text={text}
            line={(words, size) => (
              <canvas ref={(canvas) => void (canvas && drawBakedText(canvas, font, words, size))} />
            )}
          />
        )
      )}
    </Pane>
  );
}

export function FontView({ asset }: { asset: AssetDetail }) {
  const [text, setText] = useState('Wave after wave of brave foxes');
  const [showPages, setShowPages] = useState(false);
  const [main] = asset.files;
  const isBaked = main?.path.endsWith('.json');
  return (
    <>
      <div class="panes">
        {asset.source && <FacePane title="Source" file={asset.source} text={text} />}
        {isBaked ? (
          <BakedPane asset={asset} text={text} showPages={showPages} />
        ) : (
          main && <FacePane title="Output" file={main} text={text} />
        )}
      </div>
      <div class="toolbar">
        <input
          class="wide"
          aria-label="Sample text"
          maxLength={80}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        {isBaked && <Toggle label="Pages" on={showPages} onChange={setShowPages} />}
      </div>
    </>
  );
}
