import * as v from 'valibot';
import type { Encoding } from '../../media/audio/encode.ts';
import { SAMPLE_RATES } from '../../media/audio/sound.ts';

const FORMATS = ['keep', 'wav', 'ogg', 'opus', 'mp3'] as const;
const between = (min: number, max: number) => v.pipe(v.number(), v.minValue(min), v.maxValue(max));

export const audioSettings = v.object({
  output_format: v.optional(v.union([v.picklist(FORMATS), v.pipe(v.array(v.picklist(FORMATS)), v.nonEmpty())]), 'keep'),
  quality: v.optional(between(0, 10), 4),
  bitrate: v.optional(v.pipe(between(8, 320), v.integer())),
  bit_depth: v.optional(v.picklist([8, 16, 24, 32])),
  sample_rate: v.optional(v.pipe(between(SAMPLE_RATES.min, SAMPLE_RATES.max), v.integer())),
  mono: v.optional(v.boolean(), false),
  loudness: v.optional(between(-60, 0)),
  reencode: v.optional(v.boolean(), false),
  sprites: v.optional(v.array(v.string()), []),
  sprite_gap: v.optional(between(0, 10), 0.1),
});

export type AudioSettings = v.InferOutput<typeof audioSettings>;

export const SOUND_EXTENSIONS = ['.wav', '.flac', '.ogg', '.oga', '.opus', '.mp3'];

export function wantedFormats(settings: AudioSettings): (Encoding['format'] | 'keep')[] {
  return [...new Set([settings.output_format].flat())];
}

/** Whether the settings may ask for more than a change of format. */
export function changesSamples({ mono, sample_rate, loudness, bit_depth, reencode }: AudioSettings): boolean {
  return mono || reencode || [sample_rate, loudness, bit_depth].some((value) => value !== undefined);
}

/** `sourceDepth` is the most bits per sample that a source has. WAV output keeps that many. */
export function encodingOf(format: Encoding['format'], settings: AudioSettings, sourceDepth = 16): Encoding {
  const bitDepth = settings.bit_depth ?? (sourceDepth > 24 ? 32 : sourceDepth > 16 ? 24 : 16);
  return { format, quality: settings.quality, bitrate: settings.bitrate, bitDepth };
}
