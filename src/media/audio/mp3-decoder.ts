import { KilnError } from '../../base/errors.ts';
import type { Mp3Frame } from './mp3-frames.ts';
import { GRANULE, mp3Kernel } from './mp3-kernel.ts';
import { silentChannels } from './sound.ts';

/** Nothing, if the stream is not layer III as today's encoders write it. */
export function decodeInKernel(
  bytes: Uint8Array,
  frames: Mp3Frame[],
  channelCount: number,
): Float32Array[] | undefined {
  const { openDecoder, decodeFrame, memory, ...addresses } = mp3Kernel();
  const { sampleRate, duration } = frames[0];
  openDecoder(sampleRate, channelCount);
  const input = new Uint8Array(memory.buffer, addresses.stored.value);
  const channels = silentChannels(channelCount, frames.length * duration);
  const outputs = channels.map(
    (_, channel) => new Float32Array(memory.buffer, addresses.samples.value + channel * 8 * GRANULE, duration),
  );
  for (const [index, { offset, size }] of frames.entries()) {
    input.set(bytes.subarray(offset, offset + size));
    if (!decodeFrame(size)) return undefined;
    for (let channel = 0; channel < channelCount; channel++) channels[channel].set(outputs[channel], index * duration);
  }
  return channels;
}

/** mpg123 knows every layer and stereo mode, but takes longer to load than a game's effects take to decode. */
export async function decodeInMpg123(
  bytes: Uint8Array,
  frames: Mp3Frame[],
  channelCount: number,
): Promise<Float32Array[]> {
  const { MPEGDecoder } = await import('mpg123-decoder');
  const decoder = new MPEGDecoder({ enableGapless: false });
  await decoder.ready;
  const stream = Buffer.concat(frames.map(({ offset, size }) => bytes.subarray(offset, offset + size)));
  const { channelData, errors } = decoder.decode(stream);
  if (errors.length > 0) throw new KilnError(`the MP3 is damaged: ${errors[0].message}`);
  return channelData.slice(0, channelCount);
}
