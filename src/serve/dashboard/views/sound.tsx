import { useRef, useState } from 'preact/hooks';
import type { AssetDetail, FileLink } from '../../protocol.ts';
import { formatOf, Pane, Toggle } from '../controls.tsx';
import { useFrames, useLoaded } from '../hooks.ts';
import { loadPeaks, Waveform } from '../waveform.tsx';

const BARS = 240;

interface Props {
  title: string;
  file: FileLink;
  loop: boolean;
  /** The parts of an audio sprite, in seconds. */
  clips?: { name: string; start: number; end: number }[];
}

function Player({ title, file, loop, clips = [] }: Props) {
  const { value: peaks, error } = useLoaded(() => loadPeaks(file.url, BARS), [file.url]);
  const audio = useRef<HTMLAudioElement>(null);
  const stopAt = useRef(Number.POSITIVE_INFINITY);
  const [played, setPlayed] = useState(0);
  useFrames(true, () => {
    const { currentTime = 0, duration } = audio.current ?? {};
    setPlayed(duration ? currentTime / duration : 0);
    if (currentTime < stopAt.current) return;
    audio.current?.pause();
    stopAt.current = Number.POSITIVE_INFINITY;
  });
  const play = (start: number, end = Number.POSITIVE_INFINITY) => {
    if (!audio.current?.duration) return;
    [audio.current.currentTime, stopAt.current] = [start, end];
    audio.current.play();
  };
  const silenceOthers = () => {
    for (const other of document.querySelectorAll('audio')) if (other !== audio.current) other.pause();
  };

  return (
    <Pane
      title={title}
      facts={[formatOf(file.path)]}
      size={file.size}
      notice={error && 'This browser cannot play this file.'}
    >
      <div class="player">
        <button
          type="button"
          aria-label="Play from here"
          onClick={({ offsetX, currentTarget }) =>
            play((offsetX / currentTarget.clientWidth) * (audio.current?.duration ?? 0))
          }
        >
          {peaks && <Waveform peaks={peaks} played={played} />}
        </button>
        <div class="clips">
          {clips.map(({ name, start, end }) => (
            <button key={name} type="button" onClick={() => play(start, end)}>
              {name}
            </button>
          ))}
        </div>
        {/* biome-ignore lint/a11y/useMediaCaption: a game's sounds have no captions */}
        <audio ref={audio} src={file.url} controls loop={loop} onPlay={silenceOthers} />
      </div>
    </Pane>
  );
}

export function SoundView({ asset: { source, files, meta } }: { asset: AssetDetail }) {
  const [loop, setLoop] = useState(false);
  const rate = Number(meta.sampleRate);
  const clips = Object.entries((meta.clips ?? {}) as Record<string, { start: number; frames: number }>).map(
    ([name, { start, frames }]) => ({ name, start: start / rate, end: (start + frames) / rate }),
  );
  return (
    <>
      <div class="panes stacked">
        {source && <Player title="Source" file={source} loop={loop} />}
        {files
          .filter(({ path }) => !path.endsWith('.json'))
          .map((file) => (
            <Player key={file.path} title="Output" file={file} loop={loop} clips={clips} />
          ))}
      </div>
      <div class="toolbar">
        <Toggle label="Loop" on={loop} onChange={setLoop} />
      </div>
    </>
  );
}
