import { request } from './requests.ts';

const SAMPLE_RATE = 22_050;

/** The loudest sample in each of `count` stretches of a sound. */
export async function loadPeaks(url: string, count: number): Promise<number[]> {
  const bytes = await (await request(url)).arrayBuffer();
  const sound = await new OfflineAudioContext(1, 1, SAMPLE_RATE).decodeAudioData(bytes);
  const peaks = new Array<number>(count).fill(0);
  for (let channel = 0; channel < sound.numberOfChannels; channel++) {
    const samples = sound.getChannelData(channel);
    for (let at = 0; at < samples.length; at++) {
      const bar = Math.floor((at * count) / samples.length);
      peaks[bar] = Math.max(peaks[bar], Math.abs(samples[at]));
    }
  }
  return peaks;
}

/** `played` is a fraction of the whole. */
export function Waveform({ peaks, played = 0 }: { peaks: number[]; played?: number }) {
  const bars = peaks.map((peak, index) => {
    const half = Math.max(0.008, Math.min(1, peak));
    return `M${index + 0.5} ${-half}V${half}`;
  });
  const split = Math.round(played * peaks.length);
  return (
    <svg
      class="waveform"
      viewBox={`0 -1 ${peaks.length} 2`}
      preserveAspectRatio="none"
      role="img"
      aria-label="Waveform"
    >
      <path class="played" d={bars.slice(0, split).join('')} />
      <path d={bars.slice(split).join('')} />
    </svg>
  );
}
