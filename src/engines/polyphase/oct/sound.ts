import { KilnError } from '../../../base/errors.ts';
import { type Header, type OctReader, OctWriter } from './stream.ts';

export interface Sound {
  header: Header;
  volume: number;
  pitch: number;
  audioClass: number;
  /** Whether Windows packages should hold it as Vorbis. */
  compress: boolean;
  compressInEditor: boolean;
  channels: number;
  bits: number;
  sampleRate: number;
  /** Over all channels. */
  samples: number;
  isVorbis: boolean;
  /** An Ogg Vorbis stream, or interleaved PCM as in a WAV file. */
  data: Uint8Array;
}

/** Reads a sound from after its header. */
export function readSound(reader: OctReader, header: Header): Sound {
  const [volume, pitch, audioClass] = [reader.f32(), reader.f32(), reader.u8()];
  const [compress, compressInEditor] = [reader.bool(), reader.bool()];
  const [channels, bits, sampleRate, samples] = Array.from({ length: 6 }, () => reader.u32());
  if (![1, 2].includes(channels) || ![8, 16].includes(bits) || sampleRate === 0) {
    throw new KilnError(`the sound is damaged: it claims ${channels} channels of ${bits} bits at ${sampleRate} Hz`);
  }
  const isVorbis = reader.bool();
  const data = reader.bytes(reader.u32());
  const format = { channels, bits, sampleRate, samples };
  return { header, volume, pitch, audioClass, compress, compressInEditor, ...format, isVorbis, data };
}

export function encodeSound(sound: Sound): Uint8Array {
  const frameSize = (sound.channels * sound.bits) / 8;
  const writer = new OctWriter().header(sound.header);
  writer.f32(sound.volume).f32(sound.pitch).u8(sound.audioClass).bool(sound.compress).bool(sound.compressInEditor);
  writer.u32(sound.channels).u32(sound.bits).u32(sound.sampleRate).u32(sound.samples);
  writer.u32(frameSize).u32(frameSize * sound.sampleRate);
  return writer.bool(sound.isVorbis).block(sound.data).finish();
}
