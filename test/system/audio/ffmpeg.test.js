import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { KilnError } from '../../../src/base/errors.ts';
import { decodeSound, probeSound } from '../../../src/media/audio/decode.ts';
import { createProject, temporaryFolder } from '../../support/project.js';
import { mutate, seeded } from '../../support/random.js';
import { decodeAll, ffmpeg } from '../../support/sound.js';
import { findTool, shared } from '../../support/system.js';

const SOURCE = shared('corpus/formats/audio/converted/upgrade1-s24-48k-stereo.wav');

function decodeWith(opusDecoder, paths) {
  return decodeAll(paths, temporaryFolder(), {
    before: (path) => (path.endsWith('.opus') ? ['-c:a', opusDecoder] : []),
  });
}

test('every sound of the corpus cooks to every format, and FFmpeg decodes it to the right length', () => {
  const project = createProject({ 'kiln.toml': '[audio]\noutput_format = ["wav", "ogg", "opus", "mp3"]' });
  for (const set of ['game2d', 'formats'])
    cpSync(shared(`corpus/${set}/audio`), project.path(`assets/${set}`), { recursive: true });
  expect(project.build().diagnostics).toEqual([]);
  const sounds = Object.entries(project.manifest().assets).filter(([, { type }]) => type === 'audio');
  expect(sounds.length).toBeGreaterThan(60);
  const made = sounds.flatMap(([source, { files, meta }]) =>
    files.filter((file) => file !== source).map((file) => ({ file, meta })),
  );
  const decoded = decodeWith(
    'opus',
    made.map(({ file }) => project.path(`build/assets/${file}`)),
  );
  for (const [index, { file, meta }] of made.entries()) {
    const { sampleRate } = probeSound(project.output(file));
    // FFmpeg cannot trim both ends of one MP3 frame, which a sound of a few samples at a low rate asks of it.
    if (file.endsWith('.mp3') && sampleRate < 32_000 && meta.frames < 47) continue;
    expect(decoded[index].length / meta.channels, file).toBe(
      Math.max(1, Math.round((meta.frames * sampleRate) / meta.sampleRate)),
    );
  }
});

test('each encoding decodes to the samples that FFmpeg finds', async () => {
  const surround = ['-af', 'pan=5.1|c0=c0|c1=0.8*c0|c2=0.6*c0|c3=0.1*c0|c4=0.4*c0|c5=0.2*c0'];
  const variants = [
    ...['u8', 's16le', 's24le', 's32le', 'f32le', 'f64le', 'alaw', 'mulaw'].map((codec) => [
      `${codec}.wav`,
      0,
      '-c:a',
      `pcm_${codec}`,
    ]),
    ['rf64.wav', 0, '-rf64', 'always'],
    ['ms.wav', 0, '-c:a', 'adpcm_ms'],
    // FFmpeg rounds IMA's steps differently from the reference decoder.
    ['ima.wav', 0.01, '-c:a', 'adpcm_ima_wav'],
    ['16.flac', 0, '-sample_fmt', 's16'],
    ['24.flac', 0, '-af', 'volume=20'],
    ['surround.flac', 0, ...surround],
    ['surround.ogg', 1e-5, ...surround],
    ['best.ogg', 1e-5, '-q:a', '10'],
    ['worst.ogg', 1e-5, '-q:a', '-1'],
    ['narrow.ogg', 1e-5, '-ar', '8000', '-ac', '1'],
    ['lavc.ogg', 1e-5, '-c:a', 'vorbis', '-strict', 'experimental'],
    ['a.opus', 1e-3, '-af', 'volume=0.5'],
    ['vbr.mp3', 1e-4, '-q:a', '5'],
    ['low.mp3', 1e-4, '-ar', '11025', '-ac', '1'],
    ['high.mp3', 1e-4, '-b:a', '320k', '-joint_stereo', '0'],
    ['layer2.mp3', 1e-3, '-f', 'mp2'],
    ['bare.mp3', 1e-4, '-write_xing', '0'],
  ];
  const folder = temporaryFolder();
  ffmpeg('-i', SOURCE, ...variants.flatMap(([name, , ...options]) => [...options, join(folder, name)]));
  const expected = decodeWith(
    'libopus',
    variants.map(([name]) => join(folder, name)),
  );
  for (const [index, [name, tolerance]] of variants.entries()) {
    const { channels } = await decodeSound(readFileSync(join(folder, name)));
    const count = channels.length;
    const ours = Float32Array.from(
      { length: count * channels[0].length },
      (_, at) => channels[at % count][Math.floor(at / count)],
    );
    // FFmpeg keeps the padding of an ADPCM file's last block, and is a block out on a Vorbis file of one page.
    if (!/^(ms|ima)\.|ogg$/.test(name)) expect(ours.length, name).toBe(expected[index].length);
    const error = ours
      .subarray(0, expected[index].length)
      .reduce((most, sample, at) => Math.max(most, Math.abs(sample - expected[index][at])), 0);
    expect(error, name).toBeLessThanOrEqual(tolerance);
  }
});

test('24 bits at the bottom of a 32-bit container are read as such', async () => {
  const { channels } = await decodeSound(
    readFileSync(shared('corpus/formats/audio/hound/pcmwaveformat-24bit-4byte-48kHz-stereo.wav')),
  );
  expect(channels.map((samples) => [...samples].map((sample) => sample * 2 ** 23))).toEqual([
    [-96, 8_388_607],
    [23_052, -8_360_672],
  ]);
});

test("FFmpeg's meter agrees with the loudness asked for", () => {
  const music = readFileSync(shared('corpus/game2d/audio/music/Mysterious acoustic guitar.ogg'));
  const project = createProject({
    'kiln.toml': '[audio]\noutput_format = "wav"\nloudness = -27\nsample_rate = 44100',
    'assets/a.ogg': music,
  });
  project.build();
  const args = ['-i', project.path('build/assets/a.wav'), '-af', 'ebur128', '-f', 'null', '-'];
  const { stderr } = spawnSync(findTool('ffmpeg'), args, { encoding: 'utf8' });
  expect(Math.abs(Number([...stderr.matchAll(/I: +(\S+) LUFS/g)].at(-1)[1]) + 27)).toBeLessThan(0.2);
});

test('a FLAC that is cut short is refused, and a damaged one is decoded or refused by name', async () => {
  const flac = readFileSync(shared('corpus/formats/audio/converted/upgrade1-s16.flac'));
  for (let length = 0; length < flac.length; length += 499)
    expect(() => probeSound(flac.subarray(0, length))).toThrow(KilnError);
  const random = seeded(3);
  for (let round = 0; round < 200; round++) {
    await decodeSound(mutate(flac, random)).catch((error) => expect(error).toBeInstanceOf(KilnError));
  }
});
