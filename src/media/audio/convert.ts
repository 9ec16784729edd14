import { decodeSound } from './decode.ts';
import { type Encoding, encodeSound } from './encode.ts';
import { normaliseLoudness } from './loudness.ts';
import { joinSounds, toMono } from './mix.ts';
import { resample } from './resample.ts';
import { framesOf, type Sound } from './sound.ts';

export interface SoundSource {
  bytes: Uint8Array;
  mono: boolean;
  /** In LUFS. */
  loudness?: number;
}

export interface Conversion {
  sources: SoundSource[];
  sampleRate: number;
  /** If set, the sources are joined with this many seconds of silence after each. If not, there is one source. */
  gap?: number;
  encodings: Encoding[];
}

export interface ConvertedSound {
  /** One for each encoding. */
  files: Uint8Array[];
  frames: number;
  channelCount: number;
  /** Where each source lies, in frames at the conversion's rate. */
  parts: { start: number; frames: number; loop?: { start: number; end: number } }[];
}

async function prepare({ bytes, mono, loudness }: SoundSource): Promise<Sound> {
  const decoded = await decodeSound(bytes);
  const mixed = mono ? toMono(decoded) : decoded;
  return loudness === undefined ? mixed : normaliseLoudness(mixed, loudness);
}

/** Decodes once, however many encodings are wanted. */
export async function convertSounds({ sources, sampleRate, gap, encodings }: Conversion): Promise<ConvertedSound> {
  const sounds: Sound[] = [];
  for (const source of sources) sounds.push(resample(await prepare(source), sampleRate));
  const { sound, starts } =
    gap === undefined ? { sound: sounds[0], starts: [0] } : joinSounds(sounds, Math.round(gap * sampleRate));
  const files: Uint8Array[] = [];
  for (const encoding of encodings) files.push(await encodeSound(sound, encoding));
  return {
    files,
    frames: framesOf(sound),
    channelCount: sound.channels.length,
    parts: sounds.map((part, index) => ({ start: starts[index], frames: framesOf(part), loop: part.loop })),
  };
}
