import { useState } from 'preact/hooks';
import type { AssetDetail } from '../../protocol.ts';
import { Choice, formatOf, Pane, Toggle } from '../controls.tsx';
import { searchable } from '../filter.ts';
import { useFrames, useLoaded } from '../hooks.ts';
import { assetLink } from '../requests.ts';
import { drawFrame, type Frame, loadSheets } from './sheets.ts';
import { FITTED, Stage, ZoomChoice } from './stage.tsx';

const FRAMES_PER_SECOND = 8;
const MOST_LISTED = 400;

function outline(context: CanvasRenderingContext2D, frames: Frame[], color: string, width: number): void {
  context.strokeStyle = color;
  context.lineWidth = width;
  context.beginPath();
  for (const { box } of frames) context.rect(box.x, box.y, box.w, box.h);
  context.stroke();
}

export function AtlasView({ asset }: { asset: AssetDetail }) {
  const { value: { pages = [], frames = [] } = {}, error } = useLoaded(
    () => loadSheets(asset),
    [asset.files.map(({ url }) => url).join()],
  );
  const [camera, setCamera] = useState(FITTED);
  const [wantedPage, setPage] = useState(0);
  const [outlines, setOutlines] = useState(true);
  const [words, setWords] = useState('');
  const [picked, setPicked] = useState<string>();
  const [animation, setAnimation] = useState('');
  const [step, setStep] = useState(0);

  const animations = new Map(Object.entries((asset.meta.animations ?? {}) as Record<string, string[]>));
  const sequence = animations.get(animation);
  useFrames(!!sequence, (seconds) => setStep(Math.floor(seconds * FRAMES_PER_SECOND)));
  const name = sequence ? sequence[step % sequence.length] : picked;
  const frame = frames.find((one) => one.name === name) ?? frames[0];
  const number = Math.min(wantedPage, pages.length - 1);
  const page = pages[number];
  const onPage = frames.filter((one) => one.page === number);
  const listed = words ? frames.filter((one) => searchable(one.name).includes(searchable(words))) : frames;
  const boxes = new Map(onPage.map(({ box }) => [`${box.x} ${box.y}`, box.w * box.h]));
  const used = page && [...boxes.values()].reduce((a, b) => a + b, 0) / (page.picture.width * page.picture.height);

  const pick = (one?: Frame) => {
    if (!one) return;
    setPicked(one.name);
    setPage(one.page);
    setAnimation('');
  };

  return (
    <>
      <div class="panes atlas">
        <Pane
          title={pages.length > 1 ? `Page ${number}` : 'Page'}
          facts={
            page && [
              formatOf(page.file.path),
              `${page.picture.width} × ${page.picture.height}`,
              `${Math.round(100 * used)}% used`,
            ]
          }
          size={page?.file.size}
          notice={error}
        >
          <Stage
            picture={page?.picture}
            camera={camera}
            onMove={setCamera}
            decorate={(context, zoom) => {
              if (outlines) outline(context, onPage, '#7fd6ff55', 1 / zoom);
              if (frame?.page === number) outline(context, [frame], '#ff8a3d', 3 / zoom);
            }}
            onPick={(x, y) =>
              pick(onPage.find(({ box }) => x >= box.x && y >= box.y && x < box.x + box.w && y < box.y + box.h))
            }
          />
        </Pane>
        {frame && (
          <Pane title="Frame" facts={[`${frame.whole.w} × ${frame.whole.h}`, frame.rotated && 'rotated']}>
            <div class="frames">
              <canvas
                class={Math.max(frame.whole.w, frame.whole.h) <= 96 ? 'pixelated' : ''}
                ref={(canvas) => void (canvas && drawFrame(canvas, pages[frame.page], frame))}
              />
              <a href={assetLink(`${asset.key}/${frame.name}`)}>{frame.name}</a>
              <input
                type="search"
                aria-label="Find a frame"
                placeholder={`Find among ${frames.length} frames`}
                onInput={(event) => setWords(event.currentTarget.value)}
              />
              <div>
                {listed.slice(0, MOST_LISTED).map((one) => (
                  <button
                    key={one.name}
                    type="button"
                    title={one.name}
                    aria-pressed={one === frame}
                    onClick={() => pick(one)}
                  >
                    <bdi>{one.name}</bdi>
                  </button>
                ))}
                {listed.length > MOST_LISTED && <small>and {listed.length - MOST_LISTED} more</small>}
              </div>
            </div>
          </Pane>
        )}
      </div>
      <div class="toolbar">
        <ZoomChoice camera={camera} onMove={setCamera} />
        <Toggle label="Outlines" on={outlines} onChange={setOutlines} />
        <Choice
          label="Page"
          options={pages.map((_, index) => [index, String(index)])}
          value={number}
          onChange={setPage}
        />
        <Choice
          label="Animation"
          options={['', ...animations.keys()].map((one) => [one, one || 'None'])}
          value={animation}
          onChange={setAnimation}
        />
      </div>
    </>
  );
}
