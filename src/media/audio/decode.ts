import { KilnError, messageOf } from '../../base/errors.ts';
import { openFlac } from './flac.ts';
import { openMp3 } from './mp3.ts';
import { skipId3 } from './mp3-frames.ts';
import { readPages } from './ogg.ts';
import { openOpus } from './opus.ts';
import {
  checkLayout,
  checkLength,
  hasTag,
  type Sound,
  type SoundFile,
  type SoundInfo,
  UnsupportedSound,
} from './sound.ts';
import { openVorbis } from './vorbis.ts';
import { openWav } from './wav.ts';

function openByContent(bytes: Uint8Array): SoundFile {
  if (bytes.length === 0) throw new KilnError('the file is empty');
  const body = bytes.subarray(skipId3(bytes));
  if (hasTag(body, 8, 'WAVE')) return openWav(body);
  if (hasTag(body, 0, 'fLaC')) return openFlac(body);
  if (hasTag(body, 0, 'OggS')) {
    const pages = readPages(body);
    if (hasTag(pages[0].body, 0, '\x01vorbis')) return openVorbis(pages);
    if (hasTag(pages[0].body, 0, 'OpusHead')) return openOpus(pages);
    throw new UnsupportedSound('the Ogg file holds neither Vorbis nor Opus');
  }
  const mp3 = openMp3(body);
  if (!mp3) throw new KilnError('the file holds no WAV, FLAC, Ogg or MP3 audio');
  return mp3;
}

function open(bytes: Uint8Array): SoundFile {
  const file = openByContent(bytes);
  checkLayout(file.sampleRate, file.channelCount);
  if (file.frames <= 0) throw new KilnError('the sound has no samples');
  // Editors disagree by one on where a loop ends, and leave stale loops behind when a sound is cut.
  const loop = file.loop && { start: file.loop.start, end: Math.min(file.loop.end, file.frames) };
  return { ...file, loop: loop && loop.start < loop.end ? loop : undefined };
}

/** Describes a WAV, FLAC, Ogg Vorbis, Opus or MP3 file with no codec loaded. Throws if it is cut short or empty. */
export function probeSound(bytes: Uint8Array): SoundInfo {
  const { decode: _, ...info } = open(bytes);
  return info;
}

export async function decodeSound(bytes: Uint8Array): Promise<Sound> {
  const { format, sampleRate, channelCount, frames, loop, decode } = open(bytes);
  checkLength(channelCount, frames);
  const channels = await decode().catch((cause) => {
    if (cause instanceof KilnError) throw cause;
    const detail = cause instanceof WebAssembly.RuntimeError ? `its ${format} stream is not valid` : messageOf(cause);
    throw new KilnError(`the sound is damaged: ${detail}`, { cause });
  });
  if (channels.length !== channelCount || channels[0].length < frames) {
    const found = channels[0]?.length ?? 0;
    throw new KilnError(`the ${format} stream decodes to ${found} of its ${frames} samples; export it again`);
  }
  return { sampleRate, channels: channels.map((samples) => samples.subarray(0, frames)), loop };
}
