import { expect, test } from 'vitest';
import { bare3dsx, openInRomfs, picaPixel, powerPcElf, readT3x, readTpl, split3dsx } from '../../support/consoles.js';
import { createGame, packageTable } from '../../support/packaging.js';
import { createProject, listFiles } from '../../support/project.js';
import { paintPng } from '../../support/sprites.js';

const varied = (x, y) => [x * 8, 250 - y * 15, (x * 53 + y * 101) % 256, x * 7 + y * 2 + 5];
const opaque = (x, y) => [...varied(x, y).slice(0, 3), 255];
const shade = (x, y) => [...Array(3).fill(varied(x, y)[2]), varied(x, y)[3]];
const solidShade = (x, y) => [...shade(x, y).slice(0, 3), 255];
const smooth = (x, y) => [40 + x * 3 + y * 4, 60 + x * 3 + y * 4, 20 + x * 2 + y * 4, varied(x, y)[3]];

/** In the order of their numbers: a source that the format can hold, and the error allowed. */
const T3X_CASES = {
  rgba8: [varied, 0],
  rgb8: [opaque, 0],
  rgba5551: [(x, y) => [...opaque(x, y).slice(0, 3), (x + y) % 3 ? 255 : 0], 4],
  rgb565: [opaque, 4],
  rgba4: [varied, 8],
  la8: [shade, 0],
  hilo8: [(x, y) => [...varied(x, y).slice(0, 2), 0, 255], 0],
  l8: [solidShade, 0],
  a8: [(x, y) => [0, 0, 0, varied(x, y)[3]], 0],
  la4: [shade, 8],
  l4: [solidShade, 8],
  a4: [(x, y) => [0, 0, 0, varied(x, y)[3]], 8],
  etc1: [(x, y) => [...smooth(x, y).slice(0, 3), 255], 12],
  etc1a4: [smooth, 12],
};

test('a t3x holds the right pixels in each format', () => {
  const project = createProject({ 'kiln.toml': '[console]\ntexture_format = "t3x"' });
  for (const [format, [pixel]] of Object.entries(T3X_CASES)) {
    project.write({
      [`assets/${format}.png`]: paintPng(32, 16, pixel),
      [`assets/${format}.png.import.toml`]: `t3x_format = "${format}"`,
    });
  }
  expect(project.build().diagnostics).toEqual([]);
  for (const [number, [format, [pixel, allowed]]] of Object.entries(T3X_CASES).entries()) {
    const t3x = readT3x(project.output(`${format}.t3x`));
    expect(t3x).toMatchObject({ format: number, width: 32, height: 16, mips: 0, picture: [32, 16, 0, 1024, 1024, 0] });
    const errors = Array.from({ length: 512 }, (_, at) =>
      t3x.pixel(at % 32, at >> 5).map((value, channel) => Math.abs(value - pixel(at % 32, at >> 5)[channel])),
    );
    expect(Math.max(...errors.flat()), format).toBeLessThanOrEqual(allowed);
  }
});

test('a t3x of an odd size is padded, and its mips stop at 8', () => {
  const project = createProject({
    'kiln.toml': '[console]\ntexture_format = "t3x"\n[texture]\ngenerate_mipmaps = true',
    'assets/odd.png': paintPng(21, 40, varied),
  });
  project.build();
  const t3x = readT3x(project.output('odd.t3x'));
  expect(t3x).toMatchObject({ width: 32, height: 64, mips: 2, picture: [21, 40, 0, 1024, 672, 384] });
  expect(t3x.data.length).toBe((32 * 64 + 16 * 32 + 8 * 16) * 4);
  expect([t3x.pixel(20, 9), t3x.pixel(21, 9)[3]]).toEqual([varied(20, 9), 0]);
});

test('what a console cannot hold is reported, and repeating textures get sides that can repeat', () => {
  const project = createProject({
    'kiln.toml': '[console]\ntexture_format = "tpl"',
    'assets/wide.png': paintPng(2048, 4, opaque),
    'assets/glass.png': paintPng(8, 8, varied),
    'assets/glass.png.import.toml': 'tpl_format = "rgb565"',
    'assets/odd.png': paintPng(12, 8, opaque),
    'assets/odd.png.import.toml': 'generate_mipmaps = true',
    'assets/tile.png': paintPng(12, 8, opaque),
    'assets/tile.png.import.toml': 'wrap = "repeat"\ngenerate_mipmaps = true\ntpl_format = "compressed"',
  });
  const messages = Object.fromEntries(project.build().diagnostics.map(({ file, message }) => [file, message]));
  expect(messages).toEqual({
    'wide.png': expect.stringContaining('2048×4 is scaled to 1024×2'),
    'glass.png': 'the image has transparency, which rgb565 drops',
    'odd.png': expect.stringContaining('no mips'),
  });
  expect(readTpl(project.output('odd.tpl'))).toMatchObject({ width: 12, height: 8, format: 6, mips: 0, wrap: 0 });
  expect(readTpl(project.output('tile.tpl'))).toMatchObject({ width: 16, format: 14, mips: 4, wrap: 1, minFilter: 5 });
});

test("a model's texture stays in a format that glTF can name", () => {
  const material = { pbrMetallicRoughness: { baseColorTexture: { index: 0 } } };
  const gltf = {
    asset: { version: '2.0' },
    materials: [material],
    textures: [{ source: 0 }],
    images: [{ uri: 'wood.png' }],
  };
  const project = createProject({
    'kiln.toml': '[console]\ntexture_format = "tpl"',
    'assets/crate.gltf': JSON.stringify(gltf),
    'assets/wood.png': paintPng(8, 8, opaque),
  });
  project.build();
  expect(project.outputs()).toEqual(['crate.glb', 'wood.png']);
});

const ASSETS = { 'assets/ui/ok.png': paintPng(8, 8, varied), 'assets/hello.txt': 'hello' };

test('the 3ds target attaches assets, title and icon to a ready program, and keeps what it already carried', () => {
  const game = createGame(
    { name: 'Zoë', author: 'Us', entry: 'game.3dsx', icon: 'icon.png' },
    {
      ...ASSETS,
      'game.3dsx': bare3dsx(),
      'icon.png': paintPng(48, 48, (x) => (x < 24 ? [255, 0, 0, 255] : [0, 255, 0, 0])),
    },
  );
  game.package('3ds');
  const first = game.read('dist/3ds/Zoë.3dsx');
  const { program, smdh, romfs } = split3dsx(first);
  expect(program).toEqual(bare3dsx().subarray(32));
  expect([smdh.toString('utf16le', 0x208, 0x210), smdh.toString('utf16le', 0x388, 0x38e)]).toEqual(['Zoë\0', 'Us\0']);
  const iconPixel = (x) => picaPixel(smdh.subarray(0x24c0), 3, 48, x, 40);
  expect([iconPixel(20), iconPixel(30)]).toEqual([
    [255, 0, 0, 255],
    [0, 0, 0, 255],
  ]);
  expect(readT3x(openInRomfs(romfs, 'ui/ok.t3x')).pixel(3, 5)).toEqual(varied(3, 5));

  game.remove('assets/ui');
  game.write({ 'game.3dsx': first, 'assets/hello.txt': 'again', 'kiln.toml': packageTable({ entry: 'game.3dsx' }) });
  const second = split3dsx(game.read(`dist/3ds/${game.package('3ds').files[0]}`));
  expect(second.smdh).toEqual(smdh);
  expect(String(openInRomfs(second.romfs, 'hello.txt'))).toBe('again');
  expect(openInRomfs(second.romfs, 'ui/ok.t3x')).toEqual(openInRomfs(romfs, 'ui/ok.t3x'));
});

test("a ready ELF ships as a DOL beside its pack, if it fits the console's memory", () => {
  const code = { address: 0x80004000, bytes: Buffer.alloc(32, 1), code: true };
  const elf = powerPcElf([code, { address: 0x90000000, bytes: Buffer.alloc(32, 2) }]);
  const game = createGame({ name: 'Game', entry: 'game.elf' }, { ...ASSETS, 'game.elf': elf });
  game.package('wii');
  expect(listFiles(game.path('dist/wii'))).toEqual(['.kiln-package.json', 'Game.dol', 'assets.kpak']);
  expect(game.read('dist/wii/Game.dol').readUInt32BE(0x64)).toBe(0x90000000);
  expect(game.kiln('info', 'dist/wii/assets.kpak').stdout).toContain('ui/ok.tpl');
  expect(game.tryPackage('gamecube').stderr).toMatch(/game\.elf: .*does not fit the gamecube's memory/);
  expect(game.tryPackage('wii', '--embedded').stderr).toContain('already linked');
});

test('atlas pages are console textures, which their descriptions name', () => {
  const game = createGame({}, { 'assets/hero/a.png': paintPng(8, 8, varied) });
  game.write({ 'kiln.toml': '[atlas]\nfolders = ["hero"]' });
  game.package('3ds', '--no-compile');
  const { frames, meta } = JSON.parse(game.read('dist/3ds/romfs/hero-0.json'));
  const { x, y } = Object.values(frames)[0].frame;
  expect(readT3x(game.read(`dist/3ds/romfs/${meta.image}`)).pixel(x + 3, y + 5)).toEqual(varied(3, 5));
  expect(game.tryPackage('3ds').stderr).toContain("the game's makefile, or to its .3dsx");
});
