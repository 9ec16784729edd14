import { KilnError } from '../../base/errors.ts';
import { encodeMp3, MP3_RATES } from './mp3.ts';
import { encodeOpus, OPUS_RATE } from './opus.ts';
import type { BitDepth } from './pcm.ts';
import { resample } from './resample.ts';
import type { Sound, SoundFormat } from './sound.ts';
import { encodeVorbis } from './vorbis.ts';
import { encodeWav } from './wav.ts';

export interface Encoding {
  format: Exclude<SoundFormat, 'flac'>;
  /** From 0 to 10, for the lossy formats. */
  quality: number;
  /** In kbit/s. It replaces `quality` for MP3 and Opus. */
  bitrate?: number;
  /** For WAV. */
  bitDepth: BitDepth;
}

/** The rate at which a format stores a sound of the given rate. */
export function storedRate(format: SoundFormat, sampleRate: number): number {
  if (format === 'opus') return OPUS_RATE;
  if (format === 'mp3') return MP3_RATES.find((rate) => rate >= sampleRate) ?? Math.max(...MP3_RATES);
  return format === 'ogg' ? Math.min(sampleRate, 192_000) : sampleRate;
}

export async function encodeSound(sound: Sound, { format, quality, bitrate, bitDepth }: Encoding): Promise<Uint8Array> {
  if (format === 'wav') return encodeWav(sound, bitDepth);
  const channelCount = sound.channels.length;
  if (channelCount > 2) {
    throw new KilnError(
      `${channelCount} channels cannot be encoded as ${format}; set mono = true, or use "keep" or "wav"`,
    );
  }
  const stored = resample(sound, storedRate(format, sound.sampleRate));
  if (format === 'ogg') return encodeVorbis(stored, quality);
  if (format === 'mp3') return encodeMp3(stored, quality, bitrate);
  return encodeOpus(stored, bitrate ?? Math.round((16 + 8 * quality) * (channelCount === 2 ? 1.75 : 1)));
}
