import { expect, test } from 'vitest';
import { KilnError } from '../../../src/base/errors.ts';
import { cookAsset } from '../../../src/engines/polyphase/cook.ts';
import { readT3x, readTpl } from '../../support/consoles.js';
import { createPolyphase, editorTexture, f32, octFile, readOct, u32 } from '../../support/polyphase.js';
import { mutate, seeded } from '../../support/random.js';
import { paintPng } from '../../support/sprites.js';

const solid = (x, y) => [x * 4, y * 8, 99, 255];
const glassy = (x, y) => [x * 4, y * 8, 99, 128];
const FOLDERS = { linux: 'Linux', windows: 'Windows', gamecube: 'GameCube', wii: 'Wii', '3ds': '3DS' };

/** Stages a target, and returns a reader of the game's cooked assets. */
function cook(game, target) {
  game.stage(target);
  const forConsole = !['linux', 'windows'].includes(target);
  return (name) => readOct(game.read(`Packaged/${FOLDERS[target]}/Game/Assets/${name}.oct`), forConsole);
}

test('each texture format becomes the one that the engine expects on each console', () => {
  const cases = [
    [0, glassy],
    [1, solid],
    [2, glassy],
    [3, solid],
    [3, glassy],
    [4, glassy],
  ];
  const game = createPolyphase(
    Object.fromEntries(
      cases.map(([format, paint], at) => [
        `Assets/T${at}.oct`,
        editorTexture(`T${at}`, 10 + at, 32, 16, paint, { format }),
      ]),
    ),
  );
  const [cube, wii, handheld] = ['gamecube', 'wii', '3ds'].map((target) => cook(game, target));
  const formats = (asset, read) => cases.map((_, at) => read(asset(`T${at}`).file).format);
  expect(formats(cube, readTpl)).toEqual([2, 4, 6, 14, 14, 5]);
  expect(formats(wii, readTpl)).toEqual([2, 4, 6, 14, 5, 5]);
  expect(formats(handheld, readT3x)).toEqual([9, 3, 0, 12, 13, 2]);

  expect(cube('T2')).toMatchObject({ uuid: 12n, width: 32, height: 16, cooked: [32, 16, 3] });
  expect(readTpl(cube('T2').file)).toMatchObject({ width: 32, height: 16, mips: 2 });
  const flipped = readT3x(handheld('T2').file);
  expect([flipped.mips, handheld('T2').cooked, flipped.pixel(5, 0)]).toEqual([1, [32, 16, 1], glassy(5, 15)]);
});

test('textures shrink by their own factor everywhere, and by Config.ini and the hardware on consoles', () => {
  const game = createPolyphase({
    'Config.ini': '\ufeffLqMaxTextureSize=16\r\nLqEnableMipMaps=false\r\n',
    'Assets/Half.oct': editorTexture('Half', 10, 64, 16, solid, { factor: 2 }),
    'Assets/Kept.oct': editorTexture('Kept', 11, 2048, 16, solid, { factor: 2, hq: 1 }),
    'Assets/Old.oct': editorTexture('Old', 0, 4, 4, solid, { version: 5 }),
  });
  const linux = cook(game, 'linux');
  expect(linux('Half')).toMatchObject({ width: 32, height: 8, levels: 6 });
  expect(linux('Kept').pixels).toEqual(game.read('Assets/Kept.oct').subarray(-2048 * 16 * 4));
  const handheld = cook(game, '3ds');
  expect(handheld('Half')).toMatchObject({ width: 64, cooked: [16, 8, 1] });
  expect(readT3x(handheld('Half').file).mips).toBe(0);
  expect(handheld('Kept').cooked).toEqual([1024, 8, 1]);
  // Padding would show, since the engine's UVs span the whole texture.
  expect(handheld('Old')).toMatchObject({ version: 31, cooked: [8, 8, 1] });
  expect(readT3x(handheld('Old').file).pixel(7, 7)[3]).toBe(255);
  expect(String(game.read('Packaged/3DS/Config.ini'))).toBe('LqMaxTextureSize=16\nLqEnableMipMaps=false\n');
});

const FONT = octFile('Font', 'F', 10, [
  Buffer.alloc(18),
  Buffer.of(1, 1, 0, 0),
  u32(1),
  Buffer.alloc(32, 7),
  Buffer.of(1),
  editorTexture('FontTexture', 11, 32, 32, glassy, { format: 0, mips: 0 }),
  u32(3),
  Buffer.from('ttf'),
]);

test("a font's page is cooked at its own size, and its TTF is left out", () => {
  const font = cook(createPolyphase({ 'Assets/F.oct': FONT, 'Config.ini': 'LqMaxTextureSize=8' }), 'wii')('F');
  expect(font.glyphs).toEqual([Buffer.alloc(32, 7)]);
  expect(readTpl(font.page.file)).toMatchObject({ width: 32, height: 32, format: 2 });
});

const TONE = Int16Array.from({ length: 8000 }, (_, at) => 12000 * Math.sin((at >> 1) / 9) * (at % 2 ? -1 : 1));
const PCM = Buffer.from(TONE.buffer);

function editorSound(name, uuid, data, { compress = 1, vorbis = 0, version } = {}) {
  const format = u32(2, 16, 22050, TONE.length, 4, 88200);
  const body = [f32(0.5, 1), Buffer.of(0, compress, vorbis), format, Buffer.of(vorbis), u32(data.length), data];
  return octFile('SoundWave', name, uuid, body, version);
}

test('sounds are Vorbis on Windows when they ask for it, and PCM everywhere else', () => {
  const wav = [
    Buffer.from('RIFF'),
    u32(36 + PCM.length),
    Buffer.from('WAVEfmt '),
    u32(16, 0x20001, 22050, 88200, 0x100004),
  ];
  const game = createPolyphase({
    'Assets/Music.oct': editorSound('Music', 10, PCM),
    'Assets/Raw.wav': Buffer.concat([...wav, Buffer.from('data'), u32(PCM.length), PCM]),
  });
  const windows = cook(game, 'windows');
  const { data: ogg, vorbis } = windows('Music');
  expect([vorbis, ogg.toString('latin1', 0, 4)]).toEqual([1, 'OggS']);
  expect(windows('Raw')).toMatchObject({
    channels: 2,
    bits: 16,
    rate: 22050,
    samples: 8000,
    byteRate: 88200,
    data: PCM,
  });

  game.write({ 'Assets/Packed.oct': editorSound('Packed', 11, ogg, { vorbis: 1 }), 'Assets/Song.ogg': ogg });
  const wii = cook(game, 'wii');
  expect(wii('Music')).toMatchObject({ volume: 0.5, vorbis: 0, data: PCM });
  for (const { vorbis, samples, data } of [wii('Packed'), wii('Song')]) {
    expect([vorbis, samples, data.length]).toEqual([0, 8000, 16000]);
    expect(
      Math.max(...TONE.map((sample, at) => Math.abs(sample - data.readInt16LE(at * 2))).slice(400, -400)),
    ).toBeLessThan(1200);
  }
  expect(cook(game, 'windows')('Song').data).toEqual(ogg);
});

test('a raw image becomes a texture, unless an editor file or another raw file has its name', () => {
  const png = paintPng(12, 8, solid);
  const game = createPolyphase({
    'Assets/New.png': png,
    'Assets/New.png.import.toml': 'format = "rgb565"\nfilter = "nearest"\nkeep_source = false',
    'Assets/Source/Old.png': png,
    'Assets/Old.oct': editorTexture('Old', 10, 4, 4, solid),
    'Assets/a/icon.png': png,
    'Assets/b/icon.png': png,
    'Assets/c/icon.png': png,
    'Assets/c/icon.png.import.toml': 'name = "Third"',
  });
  const { diagnostics } = game.build();
  expect(diagnostics).toMatchObject([
    { file: 'Game/Assets/b/icon.png', message: expect.stringContaining('a/icon.png has its name') },
  ]);
  const texture = cook(game, 'linux')('New');
  expect(texture).toMatchObject({ name: 'New', width: 12, format: 1, filter: 0, wrap: 1 });
  expect([...texture.pixels.subarray(-4)]).toEqual(solid(11, 7));
  expect(game.files('Packaged/Linux/Game/Assets').join(' ')).toBe(
    'New.oct Old.oct SC_Level.oct Source/Old.png a/icon.oct a/icon.png b/icon.png c/Third.oct c/icon.png',
  );
  expect(cook(game, 'wii')('New').cooked).toEqual([16, 8, 2]);
});

test('a mesh with more vertices than a console can index fails by name, on consoles only', () => {
  const game = createPolyphase({ 'Assets/Big.oct': octFile('StaticMesh', 'Big', 10, [u32(70000)]) });
  game.stage('linux');
  expect(game.refusal('wii')).toMatch(/Big\.oct.*70000 vertices/);
});

test.each([
  ['texture', editorTexture('T', 1, 8, 8, glassy)],
  ['font', FONT],
  ['sound', editorSound('S', 1, PCM.subarray(0, 64), { compress: 0 })],
])('a damaged %s is cooked or refused, and never crashes', async (_, good) => {
  const random = seeded(3);
  const context = { emit() {}, describe() {}, warn() {}, step: (step, input) => step.run(input) };
  let refused = 0;
  for (let round = 0; round < 300; round++) {
    const settings = { platform: random.pick(['linux', 'wii', '3ds']), console_mipmaps: true };
    const asset = { path: 'A.oct', folder: '', extension: '.oct', bytes: mutate(good, random), settings };
    await cookAsset(asset, context).catch((error) => {
      expect(error, error.stack).toBeInstanceOf(KilnError);
      refused++;
    });
  }
  expect(refused).toBeGreaterThan(50);
});
