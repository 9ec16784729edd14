import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { decodeSound } from '../../../src/media/audio/decode.ts';
import { joinSounds, toMono } from '../../../src/media/audio/mix.ts';
import { encodeMp3 } from '../../../src/media/audio/mp3.ts';
import { decodeInKernel, decodeInMpg123 } from '../../../src/media/audio/mp3-decoder.ts';
import { readFrames } from '../../../src/media/audio/mp3-frames.ts';
import { resample } from '../../../src/media/audio/resample.ts';
import { encodeWav } from '../../../src/media/audio/wav.ts';
import { temporaryFolder } from '../../support/project.js';
import { seeded } from '../../support/random.js';
import { decodeAll, ffmpeg, segmentalSnr } from '../../support/sound.js';
import { shared } from '../../support/system.js';

const RATES = [8000, 11_025, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000];
const STRICT = ['-xerror', '-err_detect', 'bitstream+buffer+explode'];
const DELAY = 576 + 529;

const largestError = (a, b) => a.reduce((most, sample, at) => Math.max(most, Math.abs(sample - b[at])), 0);

function interleave({ channels }) {
  const count = channels.length;
  return Float32Array.from(
    { length: count * channels[0].length },
    (_, at) => channels[at % count][Math.floor(at / count)],
  );
}

/** Silence, a full-scale tone, full-scale noise and clicks; alike in both channels at first, and then not. */
function ordeal(sampleRate, channelCount, random) {
  const parts = [
    () => 0,
    (at) => Math.sin(at * 0.3),
    () => 2 * random() - 1,
    (at) => (2 * random() - 1) * 0.97 ** (at % 700),
    (at, channel) => 0.3 * Math.sin(at * (0.05 + channel)) + 0.01 * random(),
  ];
  const length = 2500 * parts.length - random.below(1152);
  const channel = (_, index) => new Float32Array(length).map((_, at) => parts[Math.floor(at / 2500)](at, index));
  return { sampleRate, channels: Array.from({ length: channelCount }, channel) };
}

test('at every rate and at the ends of each scale, FFmpeg, mpg123 and the kernel find the same samples, and the right ones', async () => {
  const folder = temporaryFolder();
  const random = seeded(1);
  const settings = [[0], [10], [0, 8], [0, 64], [0, 320]];
  const cases = RATES.flatMap((rate) =>
    [1, 2].flatMap((channelCount) => {
      const sound = ordeal(rate, channelCount, random);
      return settings.map(([quality, bitrate]) => {
        const path = join(folder, `${rate}-${channelCount}-${quality}-${bitrate}.mp3`);
        writeFileSync(path, encodeMp3(sound, quality, bitrate));
        return { path, sound, isGenerous: quality === 10 || bitrate === 320 };
      });
    }),
  );
  const decoded = decodeAll(
    cases.map(({ path }) => path),
    folder,
    { before: () => STRICT },
  );
  for (const [index, { path, sound, isGenerous }] of cases.entries()) {
    const original = interleave(sound);
    expect(decoded[index].length, path).toBe(original.length);
    const bytes = readFileSync(path);
    const stream = [bytes, readFrames(bytes).slice(1), sound.channels.length];
    const byMpg123 = interleave({ channels: await decodeInMpg123(...stream) });
    expect(largestError(byMpg123, interleave({ channels: decodeInKernel(...stream) })), path).toBeLessThan(1e-4);
    const error = largestError(decoded[index], byMpg123.subarray(DELAY * sound.channels.length));
    // FFmpeg puts the edge of one band two lines lower at 24 kHz.
    expect(error, path).toBeLessThan(sound.sampleRate === 24_000 ? 0.1 : 1e-4);
    if (isGenerous) expect(segmentalSnr([[original, decoded[index]]]), path).toBeGreaterThan(15);
  }
});

test.each([
  { sampleRate: 44_100, mono: false, bitrate: 128 },
  { sampleRate: 22_050, mono: true, bitrate: 48 },
  { sampleRate: 44_100, mono: false, quality: 4 },
  { sampleRate: 48_000, mono: false, quality: 8 },
])('size and noise are level with LAME: %o', async ({ sampleRate, mono, quality = 0, bitrate }) => {
  const corpus = shared('corpus/game2d/audio');
  const parts = [];
  for (const name of readdirSync(corpus, { recursive: true }).sort()) {
    if (/\.(wav|ogg|mp3)$/.test(name))
      parts.push(resample(await decodeSound(readFileSync(join(corpus, name))), sampleRate));
  }
  const joined = joinSounds(parts, 0).sound;
  const sound = mono ? toMono(joined) : joined;
  const folder = temporaryFolder();
  const [source, ours, theirs] = ['source.wav', 'ours.mp3', 'lame.mp3'].map((name) => join(folder, name));
  writeFileSync(source, encodeWav(sound, 32));
  writeFileSync(ours, encodeMp3(sound, quality, bitrate));
  ffmpeg('-i', source, ...(bitrate ? ['-b:a', `${bitrate}k`] : ['-q:a', `${10 - quality}`]), theirs);
  const [ourSnr, theirSnr] = decodeAll([ours, theirs], folder).map((samples) =>
    segmentalSnr([[interleave(sound), samples]]),
  );
  expect(Math.abs(statSync(ours).size / statSync(theirs).size - 1)).toBeLessThan(bitrate ? 0.01 : 0.15);
  expect(ourSnr).toBeGreaterThan(theirSnr - 1);
});
