import { expect, test } from 'vitest';
import { decodeSound, probeSound } from '../../../src/media/audio/decode.ts';
import { encodeSound } from '../../../src/media/audio/encode.ts';
import { createProject } from '../../support/project.js';
import { buildWav, dataOf, tone } from './build-wav.js';

const WAV = buildWav([tone(4410)]);
const STEREO = { sampleRate: 44_100, channels: [tone(4410), tone(4410, 880)] };
const [OGG, MP3] = await Promise.all(['ogg', 'mp3'].map((format) => encodeSound(STEREO, { format, quality: 8 })));
const same = (a, b) => Buffer.compare(a, b) === 0;

test('sounds ship untouched by default, with their duration; cut or empty ones fail by name', () => {
  const project = createProject({
    'assets/Hit.WAV': WAV,
    'assets/cut.ogg': OGG.subarray(0, -10),
    'assets/empty.wav': buildWav([tone(0)]),
    'assets/text.mp3': '<html>not found</html>',
  });
  const { status, diagnostics } = project.tryBuild();
  expect(status).toBe(1);
  expect(Object.fromEntries(diagnostics.map(({ file, message }) => [file, message]))).toEqual({
    'cut.ogg': 'the Ogg file ends early',
    'empty.wav': 'the sound has no samples',
    'text.mp3': 'the file holds no WAV, FLAC, Ogg or MP3 audio',
  });
  expect(project.output('Hit.WAV')).toEqual(WAV);
  expect(project.manifest().assets['Hit.WAV']).toMatchObject({ type: 'audio', meta: { duration: 0.1, channels: 1 } });
});

test('an encoding that Kiln cannot read is copied with a warning, but not converted', () => {
  const project = createProject({ 'assets/gsm.wav': buildWav([tone(100)], { encoding: 49 }) });
  expect(project.build().diagnostics).toMatchObject([{ severity: 'warning', file: 'gsm.wav' }]);
  expect(project.tryBuild('--preset', 'desktop').failed).toBe(1);
});

test('siblings keep distinct names, and a file in a wanted format is not encoded again', () => {
  const project = createProject({
    'kiln.toml': '[audio]\noutput_format = ["ogg", "mp3"]',
    'assets/a.wav': WAV,
    'assets/a.ogg': OGG,
    'assets/a.mp3': MP3,
    'assets/b.wav': WAV,
  });
  project.build();
  expect(Object.values(project.manifest().assets).map(({ files }) => files)).toEqual([
    ['a.mp3.ogg', 'a.mp3'],
    ['a.ogg', 'a.ogg.mp3'],
    ['a.wav.ogg', 'a.wav.mp3'],
    ['b.ogg', 'b.mp3'],
  ]);
  expect([same(project.output('a.ogg'), OGG), same(project.output('a.mp3'), MP3)]).toEqual([true, true]);
});

test('mono and sample_rate apply to a lossy file too', () => {
  const project = createProject({ 'kiln.toml': '[audio]\nmono = true\nsample_rate = 22050', 'assets/a.ogg': OGG });
  project.build();
  expect(probeSound(project.output('a.ogg'))).toMatchObject({ channelCount: 1, sampleRate: 22_050, frames: 2205 });
  expect(project.manifest().assets['a.ogg'].meta).toMatchObject({ channels: 1, sampleRate: 22_050, frames: 2205 });
});

test('loop points follow the sound into each format and rate', () => {
  const project = createProject({
    'kiln.toml': '[audio]\noutput_format = ["wav", "ogg", "opus"]\nsample_rate = 24000',
    'assets/a.wav': buildWav([tone(4800)], { sampleRate: 48_000, loop: [1000, 3999] }),
  });
  project.build();
  expect(project.manifest().assets['a.wav'].meta.loop).toEqual({ start: 500, end: 2000 });
  const wav = project.output('a.wav');
  expect([52, 56].map((offset) => wav.readUInt32LE(wav.lastIndexOf('smpl') + offset))).toEqual([500, 1999]);
  expect(project.output('a.ogg').toString('latin1')).toMatch(/LOOPSTART=500.{4}LOOPLENGTH=1500/s);
  expect(probeSound(project.output('a.opus')).loop).toEqual({ start: 1000, end: 4000 });
});

test("a sprite's offsets are exact to the sample, and it follows its folder", () => {
  const clips = { coin: buildWav([tone(1234)]), 'ui/ok': buildWav([tone(777, 900)], { loop: [0, 776] }) };
  const project = createProject({
    'kiln.toml': '[audio]\nsprites = ["sfx"]',
    'assets/sfx/coin.wav': clips.coin,
    'assets/sfx/ui/ok.wav': clips['ui/ok'],
  });
  project.build();
  expect(project.outputs()).toEqual(['sfx.json', 'sfx.wav']);
  const { src, sprite } = JSON.parse(project.output('sfx.json'));
  expect(src).toEqual(['sfx.wav']);
  expect(sprite['ui/ok'][2]).toBe(true);
  for (const [name, wav] of Object.entries(clips)) {
    const [start, length] = sprite[name].map((milliseconds) => Math.round(milliseconds * 44.1) * 2);
    expect(dataOf(project.output('sfx.wav')).subarray(start, start + length)).toEqual(dataOf(wav));
  }

  project.write({ 'assets/sfx/coin.ogg': OGG });
  project.build();
  expect(Object.keys(JSON.parse(project.output('sfx.json')).sprite)).toEqual(['coin.ogg', 'coin.wav', 'ui/ok']);
  project.write({ 'assets/sfx/coin.ogg': OGG.subarray(0, 99) });
  expect(project.tryBuild().diagnostics).toMatchObject([{ file: 'sfx/coin.ogg' }]);
});

test('mono is the average of the channels', async () => {
  const project = createProject({
    'kiln.toml': '[audio]\nmono = true',
    'assets/a.wav': buildWav([Array(8).fill(0.5), Array(8).fill(0)]),
  });
  project.build();
  expect((await decodeSound(project.output('a.wav'))).channels.map(([first]) => first)).toEqual([0.25]);
});
