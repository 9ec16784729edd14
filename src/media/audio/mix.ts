import { sampleKernel, sampleSpace } from './sample-kernel.ts';
import { framesOf, type Sound, silentChannels } from './sound.ts';

const BLOCK = 16_384;

/** The average of all channels. */
export function toMono(sound: Sound): Sound {
  if (sound.channels.length === 1) return sound;
  const mono = new Float32Array(framesOf(sound));
  const memory = sampleSpace(2 * BLOCK);
  const input = memory.subarray(BLOCK);
  for (let frame = 0; frame < mono.length; frame += BLOCK) {
    const sum = memory.subarray(0, Math.min(BLOCK, mono.length - frame)).fill(0);
    for (const samples of sound.channels) {
      input.set(samples.subarray(frame, frame + BLOCK));
      sampleKernel().addScaled(sum.byteOffset, input.byteOffset, sum.length, 1 / sound.channels.length);
    }
    mono.set(sum, frame);
  }
  return { ...sound, channels: [mono] };
}

/**
 * Lays sounds of one sample rate end to end, with `gap` frames of silence after each.
 * A mono sound plays on both channels of a stereo result. `starts` are in frames.
 */
export function joinSounds(sounds: Sound[], gap: number): { sound: Sound; starts: number[] } {
  let length = 0;
  const starts = sounds.map((sound) => {
    length += framesOf(sound) + gap;
    return length - framesOf(sound) - gap;
  });
  const channels = silentChannels(Math.max(...sounds.map((sound) => sound.channels.length)), length);
  for (const [index, { channels: own }] of sounds.entries()) {
    const spread = own.length === 1 ? channels.slice(0, 2).map(() => own[0]) : own;
    for (const [channel, samples] of spread.entries()) channels[channel].set(samples, starts[index]);
  }
  return { sound: { sampleRate: sounds[0].sampleRate, channels }, starts };
}
