import { KilnError } from '../../base/errors.ts';
import { decodeSound, probeSound } from '../../media/audio/decode.ts';
import { encodeSound as encodeAudio } from '../../media/audio/encode.ts';
import { deinterleave, INTEGER_READERS, interleave, type SampleReader } from '../../media/audio/pcm.ts';
import { checkLayout } from '../../media/audio/sound.ts';
import { encodeSound, type Sound } from './oct/sound.ts';
import { type Identity, newHeader } from './oct/stream.ts';
import type { OctSettings } from './settings.ts';

const VORBIS_QUALITY = 5;

async function toPcm(sound: Sound, file: Uint8Array): Promise<Sound> {
  const decoded = await decodeSound(file);
  const data = interleave(decoded, sound.bits === 8 ? 8 : 16);
  const format = { channels: decoded.channels.length, sampleRate: decoded.sampleRate };
  return { ...sound, ...format, samples: (data.length * 8) / sound.bits, isVorbis: false, data };
}

async function toVorbis(sound: Sound): Promise<Sound> {
  const { data, bits, sampleRate } = sound;
  checkLayout(sampleRate, sound.channels);
  const channels = deinterleave(data, sound.channels, bits / 8, INTEGER_READERS[bits / 8] as SampleReader);
  const encoding = { format: 'ogg', quality: VORBIS_QUALITY, bitDepth: 16 } as const;
  return { ...sound, isVorbis: true, data: await encodeAudio({ sampleRate, channels }, encoding) };
}

/** Only Windows packages hold Vorbis; every other platform gets PCM. */
export async function cookSound(sound: Sound, { platform }: OctSettings): Promise<Uint8Array> {
  const wantsVorbis = sound.compress && platform === 'windows' && sound.data.length > 0;
  if (sound.isVorbis === wantsVorbis) return encodeSound(sound);
  return encodeSound(await (wantsVorbis ? toVorbis(sound) : toPcm(sound, sound.data)));
}

export async function importSound(file: Uint8Array, identity: Identity, settings: OctSettings): Promise<Uint8Array> {
  const { format, channelCount, sampleRate, frames, bitDepth } = probeSound(file);
  if (channelCount > 2) {
    throw new KilnError(`Polyphase plays 1 or 2 channels, not ${channelCount}; mix it down, or set import = false`);
  }
  const isVorbis = format === 'ogg';
  const sound: Sound = {
    header: newHeader('SoundWave', identity),
    volume: 1,
    pitch: 1,
    audioClass: 0,
    // Vorbis that is kept as it is loses nothing.
    compress: settings.compress || isVorbis,
    compressInEditor: false,
    channels: channelCount,
    bits: bitDepth === 8 ? 8 : 16,
    sampleRate,
    samples: frames * channelCount,
    isVorbis,
    data: file,
  };
  return cookSound(isVorbis ? sound : await toPcm(sound, file), settings);
}
