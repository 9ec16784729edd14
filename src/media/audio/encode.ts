import { KilnError } from '../../base/errors.ts';
import { encodeMp3 } from './mp3.ts';
import { encodeOpus } from './opus.ts';
import type { BitDepth } from './pcm.ts';
import { resample } from './resample.ts';
import { type Sound, type SoundFormat, storedRate } from './sound.ts';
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
