import { useEffect, useRef, useState } from 'preact/hooks';
import type { AssetDetail, FileLink } from '../../protocol.ts';
import { Choice, formatOf, Pane, Toggle } from '../controls.tsx';
import { useFrames, useLoaded } from '../hooks.ts';

type Listed = { name: string; file?: string; ratio: number; duration: number }[];

const loadScenes = () => import('../three/model-scene.ts');
const ifModel = (file?: FileLink) => (file && /\.(glb|gltf)$/i.test(file.path) ? file : undefined);

/** `version` changes with the files that the model refers to. */
function useModel(version: string | undefined, file: FileLink | undefined, clipFiles: FileLink[] = []) {
  const urls = [file, ...clipFiles].map((one) => one?.url ?? '');
  const model = useLoaded(
    async () => file && (await loadScenes()).ModelScene.load(urls[0], urls.slice(1)),
    [version, urls.join()],
  );
  useEffect(() => () => model.value?.dispose(), [model.value]);
  return { ...model, file };
}

export function ModelView({ asset }: { asset: AssetDetail }) {
  const [lods, clips] = [asset.meta.lods, asset.meta.clips].map((list) => (Array.isArray(list) ? list : []) as Listed);
  const [wantedLod, setLod] = useState(0);
  const [wantedClip, setClip] = useState(0);
  const [wireframe, setWireframe] = useState(false);
  const [playing, setPlaying] = useState(true);
  const lod = Math.min(wantedLod, lods.length - 1);
  const clip = clips[wantedClip] ? wantedClip : -1;
  const fileAt = (path?: string) => ifModel(asset.files.find((file) => file.path === path));

  // Clips lie in the first level's file or in their own, and play on every level.
  const main = ifModel(asset.files[0]);
  const clipFiles = [lod > 0 ? main : undefined, fileAt(clips[clip]?.file)].filter((file) => file !== undefined);
  const source = useModel(asset.preview?.url, ifModel(asset.source));
  const output = useModel(asset.preview?.url, fileAt(lods[lod]?.file) ?? main, clips.length > 0 ? clipFiles : []);
  const sides = Object.entries({ Source: source, Output: output }).filter(([, { file }]) => file);

  const canvas = useRef<HTMLCanvasElement>(null);
  const viewer = useLoaded(
    async () => new (await import('../three/viewer.ts')).Viewer(canvas.current as HTMLCanvasElement),
    [],
  );
  useEffect(() => () => viewer.value?.dispose(), [viewer.value]);
  const clock = useRef({ last: 0, seconds: 0 });
  useFrames(true, (now) => {
    if (playing && clip >= 0) clock.current.seconds += now - clock.current.last;
    clock.current.last = now;
    const scenes = sides.map(([, { value }]) => value);
    viewer.value?.show(scenes, { clip: clips[clip]?.name, seconds: clock.current.seconds, wireframe });
  });

  return (
    <>
      <div class="panes model">
        <canvas ref={canvas} />
        {sides.map(([title, { file, value, error }]) => (
          <Pane
            key={title}
            title={title}
            facts={[file && formatOf(file.path), value && `${value.triangles.toLocaleString('en')} triangles`]}
            size={file?.size}
            notice={viewer.error ?? error ?? (value ? undefined : 'Loading…')}
          />
        ))}
      </div>
      <div class="toolbar">
        <Toggle label="Wireframe" on={wireframe} onChange={setWireframe} />
        <Choice
          label="LOD"
          options={lods.map(({ ratio }, index) => [index, `${Math.round(ratio * 100)}%`])}
          value={lod}
          onChange={setLod}
        />
        <Choice
          label="Clip"
          options={['None', ...clips.map(({ name }) => name)].map((name, index) => [index - 1, name])}
          value={clip}
          onChange={setClip}
        />
        {clip >= 0 && <Toggle label="Pause" on={!playing} onChange={(paused) => setPlaying(!paused)} />}
      </div>
    </>
  );
}
