import { expect, test } from 'vitest';
import { KilnError } from '../../../src/base/errors.ts';
import { decodeSound, probeSound } from '../../../src/media/audio/decode.ts';
import { encodeSound } from '../../../src/media/audio/encode.ts';
import { normaliseLoudness } from '../../../src/media/audio/loudness.ts';
import { decodeInKernel } from '../../../src/media/audio/mp3-decoder.ts';
import { readFrames } from '../../../src/media/audio/mp3-frames.ts';
import { readPages, writePages } from '../../../src/media/audio/ogg.ts';
import { resample } from '../../../src/media/audio/resample.ts';
import { mutate, seeded } from '../../support/random.js';
import { buildWav, tone } from './build-wav.js';

const encode = (sound, format) => encodeSound(sound, { format, quality: 5, bitDepth: 16 });
const peakOf = (samples) => samples.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0);
/** Leaves out the ends, where a tone starts and stops abruptly. */
const largestError = (a, b) => peakOf(a.map((sample, at) => sample - b[at]).subarray(400, -400));
const STEREO = { sampleRate: 48_000, channels: [tone(9000, 440, 48_000), tone(9000, 1000, 48_000)] };

test.each([
  [44_100, 48_000],
  [192_000, 22_050],
  [8000, 44_100],
  [44_100, 44_101],
])('resampling from %i to %i keeps pitch, level and timing', (from, to) => {
  const { channels, loop } = resample(
    { sampleRate: from, channels: [tone(from, 1000, from)], loop: { start: 0, end: from } },
    to,
  );
  expect(channels[0]).toHaveLength(to);
  expect(loop).toEqual({ start: 0, end: to });
  expect(largestError(channels[0], tone(to, 1000, to))).toBeLessThan(1e-4);
});

test('a tone above the new Nyquist frequency does not fold back', () => {
  const { channels } = resample({ sampleRate: 44_100, channels: [tone(8000, 11_500)] }, 22_050);
  expect(peakOf(channels[0].subarray(400, -400))).toBeLessThan(1e-4);
});

test.each(['wav', 'ogg', 'opus', 'mp3'])(
  '%s keeps length, timing and channels, and gives the same bytes again',
  async (format) => {
    const bytes = await encode(STEREO, format);
    const { channels } = await decodeSound(bytes);
    expect(channels.map(({ length }) => length)).toEqual([9000, 9000]);
    for (const side of [0, 1]) expect(largestError(channels[side], STEREO.channels[side])).toBeLessThan(0.08);
    await encode({ sampleRate: 22_050, channels: [tone(20_000)] }, format);
    expect(await encode(STEREO, format)).toEqual(bytes);
  },
);

test.each(['wav', 'ogg', 'opus', 'mp3'])(
  '%s that is cut short anywhere is refused without decoding',
  async (format) => {
    const bytes = await encode(STEREO, format);
    for (let length = 0; length < bytes.length; length += 37)
      expect(() => probeSound(bytes.subarray(0, length))).toThrow(KilnError);
  },
);

test('a WAV from a recorder that never wrote its length is read to the end', () => {
  const wav = buildWav([tone(100)]);
  wav.writeUInt32LE(0xffffffff, wav.indexOf('data') + 4);
  expect(probeSound(wav).frames).toBe(100);
});

test('tags around an MP3 are passed over', async () => {
  const id3 = Buffer.from('ID3\x04\0\0\0\0\0\x04\xff\xfb\x90\0', 'latin1');
  const tagged = Buffer.concat([id3, Buffer.alloc(9), await encode(STEREO, 'mp3'), Buffer.from('TAG'.padEnd(128))]);
  expect(probeSound(tagged).frames).toBe(9000);
});

test('loudness follows BS.1770, stops short of clipping, and leaves silence alone', () => {
  const peakAt = (level, target) =>
    peakOf(normaliseLoudness({ sampleRate: 48_000, channels: [tone(48_000, 997, 48_000, level)] }, target).channels[0]);
  // The standard's reference: a full-scale 997 Hz tone in one channel is -3.01 LUFS.
  expect(peakAt(0.5, -23.01)).toBeCloseTo(0.1, 3);
  expect(peakAt(0.5, 0)).toBeCloseTo(0.891, 3);
  expect(peakAt(0, -16)).toBe(0);
});

test('a damaged sound is decoded or refused by name', async () => {
  const short = { sampleRate: 48_000, channels: [tone(3000)], loop: { start: 5, end: 900 } };
  const adpcm = [2, 17].map((encoding) => {
    const wav = buildWav([tone(512)], { encoding });
    wav.writeUInt32LE(256 | (4 << 16), 32);
    return wav;
  });
  const files = [
    ...adpcm,
    ...(await Promise.all(['wav', 'ogg', 'opus', 'mp3'].map((format) => encode(short, format)))),
  ];
  const random = seeded(2);
  let refused = 0;
  for (const file of files) {
    for (let round = 0; round < 100; round++) {
      await decodeSound(mutate(file, random)).catch((error) => {
        expect(error).toBeInstanceOf(KilnError);
        refused++;
      });
    }
  }
  expect(refused).toBeGreaterThan(250);
});

test('Vorbis packets that are damaged under good checksums are decoded or refused, and leave nothing behind', async () => {
  const file = await encode(STEREO, 'ogg');
  const clean = await decodeSound(file);
  const random = seeded(4);
  const outcomes = { decoded: 0, refused: 0 };
  for (let round = 0; round < 600; round++) {
    const pages = readPages(Uint8Array.from(file));
    const { body } = pages[1 + (round % (pages.length - 1))];
    for (let flip = 0; flip < 3; flip++) body[Math.floor(random() * body.length)] ^= 1 << (random() * 8);
    await decodeSound(writePages(pages)).then(
      () => outcomes.decoded++,
      (error) => {
        expect(error).toBeInstanceOf(KilnError);
        outcomes.refused++;
      },
    );
  }
  expect(Math.min(outcomes.decoded, outcomes.refused)).toBeGreaterThan(50);
  expect(await decodeSound(file)).toEqual(clean);
});

test('MP3 takes samples that are far too loud or are not numbers, and the next sound is none the worse', async () => {
  const before = await encode(STEREO, 'mp3');
  const wild = tone(9000, 440, 48_000);
  wild.set([Number.NaN, Number.POSITIVE_INFINITY, -1e30, 1e-42], 100);
  const { channels } = await decodeSound(await encode({ sampleRate: 48_000, channels: [wild] }, 'mp3'));
  expect(channels[0].every(Number.isFinite)).toBe(true);
  expect(largestError(channels[0].subarray(3000), wild.subarray(3000))).toBeLessThan(0.05);
  expect(await encode(STEREO, 'mp3')).toEqual(before);
});

test('the noise of an MP3 does not arrive long before an attack', async () => {
  const random = seeded(5);
  for (let onset = 3000; onset < 3000 + 576; onset += 48) {
    const click = new Float32Array(6000).map((_, at) => (at < onset ? 0 : (random() - 0.5) * 0.99 ** (at - onset)));
    const { channels } = await decodeSound(await encode({ sampleRate: 44_100, channels: [click] }, 'mp3'));
    // Ten milliseconds before. A long block would spread it over twenty-five.
    expect(peakOf(channels[0].subarray(0, onset - 441)), `at ${onset}`).toBeLessThan(0.002);
  }
});

test('the MP3 kernel decodes damaged frames or declines them, whatever it decoded before', async () => {
  const random = seeded(6);
  const outcomes = { decoded: 0, declined: 0 };
  for (const sampleRate of [48_000, 22_050]) {
    const file = await encode({ ...STEREO, sampleRate }, 'mp3');
    const frames = readFrames(file).slice(1);
    for (let round = 0; round < 200; round++) {
      const damaged = Uint8Array.from(file);
      damaged[random.pick(frames).offset + 4 + random.below(60)] = random.below(256);
      const decode = () => decodeInKernel(damaged, frames, 2)?.map(({ buffer }) => Buffer.from(buffer));
      const first = decode();
      decodeInKernel(file, frames, 2);
      if (first) expect(Buffer.concat(first).equals(Buffer.concat(decode()))).toBe(true);
      outcomes[first ? 'decoded' : 'declined']++;
    }
  }
  expect(Math.min(outcomes.decoded, outcomes.declined)).toBeGreaterThan(40);
});
