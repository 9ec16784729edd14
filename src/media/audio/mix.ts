import { framesOf, type Sound, silentChannels } from './sound.ts';

/** The average of all channels. */
export function toMono(sound: Sound): Sound {
  if (sound.channels.length === 1) return sound;
  const mono = new Float32Array(framesOf(sound));
  const weight = 1 / sound.channels.length;
  for (const samples of sound.channels) {
    for (let frame = 0; frame < mono.length; frame++) mono[frame] += samples[frame] * weight;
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
