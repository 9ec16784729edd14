import { createGame } from './packaging.js';
import { listFiles } from './project.js';

export const TYPES = {
  Texture: 0xcdbbda30,
  StaticMesh: 0xd41d0d1d,
  SkeletalMesh: 0xecc7d53d,
  SoundWave: 0x9a6a5ac0,
  Font: 0x0022b1b4,
  MaterialLite: 0xa3ed4c6f,
  Scene: 0x050019a5,
};

export const u32 = (...values) => Buffer.from(Uint32Array.from(values).buffer);
export const f32 = (...values) => Buffer.from(Float32Array.from(values).buffer);

/** An asset as the editor saves it. */
export function octFile(type, name, uuid, body, version = 31) {
  const id = version >= 12 ? u32(uuid, 0) : Buffer.of();
  const header = [u32(0x4f435421, version, TYPES[type] ?? type), Buffer.of(0), id, u32(Buffer.byteLength(name))];
  return Buffer.concat([...header, Buffer.from(name), ...body]);
}

export function editorTexture(
  name,
  uuid,
  width,
  height,
  paint,
  { format = 2, mips = 1, hq = 0, factor = 1, version } = {},
) {
  const pixels = Array.from({ length: width * height }, (_, at) => paint(at % width, Math.floor(at / width)));
  const flags = Buffer.of(mips, 0, 1, ...(version < 8 ? [] : [hq, factor]));
  return octFile(
    'Texture',
    name,
    uuid,
    [u32(width, height, 1, 1, format, 1, 1), flags, Buffer.from(pixels.flat())],
    version,
  );
}

function cursor(bytes) {
  let at = 0;
  const read = {
    take(size) {
      at += size;
      return bytes.subarray(at - size, at);
    },
    times: (count, item) => Array.from({ length: count }, item),
    byte: () => read.take(1)[0],
    word: () => read.take(4).readInt32LE(),
    words: (count) => read.times(count, read.word),
    floats: (count) => read.times(count, () => read.take(4).readFloatLE()),
    list: (item) => read.times(read.word(), item),
    text: () => read.take(read.word()).toString(),
    ref() {
      read.take(read.byte() * 8);
      return read.text();
    },
    left: () => bytes.length - at,
  };
  return read;
}

const BODIES = {
  Texture(read, forConsole) {
    const [width, height, levels, , format, filter, wrap] = read.words(7);
    read.take(5);
    const texture = { width, height, levels, format, filter, wrap };
    if (!forConsole) return { ...texture, pixels: read.take(width * height * 4) };
    return { ...texture, cooked: read.words(4).slice(0, 3), file: read.take(read.word()) };
  },
  Font(read, forConsole) {
    read.take(22);
    return { glyphs: read.list(() => read.take(32)), page: read.byte() && readAsset(read, forConsole) };
  },
  SoundWave(read) {
    const [volume] = read.floats(2);
    read.take(3);
    const [channels, bits, rate, samples, frameSize, byteRate] = read.words(6);
    return {
      volume,
      channels,
      bits,
      rate,
      samples,
      frameSize,
      byteRate,
      vorbis: read.byte(),
      data: read.take(read.word()),
    };
  },
  MaterialLite(read) {
    const [, shading, blend] = read.words(5);
    const [texture] = read.times(4, () => [read.ref(), read.take(2)][0]);
    const color = read.floats(12).slice(8);
    return { shading, blend, texture, color, cull: read.take(57)[55] };
  },
  StaticMesh(read) {
    const [count, corners] = read.words(3);
    const [material, collision, hasColor] = [read.ref(), read.byte(), read.byte()];
    const vertex = () => ({
      position: read.floats(3),
      uv: read.floats(4).slice(0, 2),
      normal: read.floats(3),
      color: [...read.take(hasColor * 4)],
    });
    const [vertices, indices] = [read.times(count, vertex), read.words(corners), read.byte()];
    const shapes = read.list(() => {
      const kind = read.word();
      return { kind, values: read.floats({ 1: 3, 2: 1 }[kind] ?? read.word() * 3), origin: read.floats(7).slice(0, 3) };
    });
    return { material, collision, vertices, indices, shapes, bounds: read.floats(4) };
  },
  SkeletalMesh(read) {
    const [count, corners] = read.words(2);
    const [material, , root] = [read.ref(), read.ref(), read.floats(16)];
    const bones = read.list(() => ({ name: read.text(), parent: read.words(2)[1], inverseBind: read.floats(16) }));
    const keys = (width) => read.list(() => read.floats(1 + width));
    const clips = read.list(() => ({
      name: read.text(),
      timing: read.floats(2),
      channels: read.list(() => ({ bone: read.word(), position: keys(3), rotation: keys(4), scale: keys(3) })),
      events: read.list(() => ({ name: read.text(), keys: keys(3) })),
    }));
    const vertices = read.times(count, () => ({
      position: read.floats(8).slice(0, 3),
      bones: [...read.take(4)],
      weights: read.floats(4),
    }));
    return { material, root, bones, clips, vertices, indices: read.words(corners), bounds: read.floats(5) };
  },
};

function readAsset(read, forConsole) {
  const [, version, id] = read.words(3);
  const type = Object.keys(TYPES).find((name) => TYPES[name] === id >>> 0);
  const uuid = read.take(9).readBigUInt64LE(1);
  return { version, type, uuid, name: read.text(), ...BODIES[type](read, forConsole) };
}

/** Reads a cooked asset, which must end where its layout does. */
export function readOct(bytes, forConsole = false) {
  const read = cursor(bytes);
  const asset = readAsset(read, forConsole);
  if (read.left() !== 0) throw new Error(`${read.left()} bytes are left after ${asset.name}`);
  return asset;
}

export const SECRET = 'a line that must stay hidden';

const ENGINE = {
  'Engine/Assets/Textures/T_White.oct': editorTexture('T_White', 1, 8, 8, () => [255, 255, 255, 255]),
  'Engine/Scripts/EngineStartup.lua': 'print("engine")',
  'Engine/Scripts/LuaPanda.lua': '-- debugger',
  'Engine/Shaders/GLSL/src/Colour.glsl': 'const vec4 RED = vec4(1, 0, 0, 1);',
  'Engine/Shaders/GLSL/src/Flat.frag':
    '#version 450\n#extension GL_GOOGLE_include_directive : enable\n#include "Colour.glsl"\nlayout(location = 0) out vec4 o;\nvoid main() { o = RED; }',
};

/** A project called Game, with a small engine in its `Polyphase` folder. `profile` is its one build profile. */
export function createPolyphase(files = {}, profile = undefined) {
  const game = createGame(
    {},
    {
      'Game.octp': 'name=Game\nassets=Assets\n',
      'Config.ini': 'Project=Game\n',
      'Assets/SC_Level.oct': octFile('Scene', 'SC_Level', 2, [Buffer.from(SECRET)]),
      'Scripts/Player.lua': `-- ${SECRET}`,
      ...Object.fromEntries(Object.entries(ENGINE).map(([path, data]) => [`Polyphase/${path}`, data])),
      ...(profile && { 'Settings/BuildProfiles.json': JSON.stringify({ version: 1, profiles: [profile] }) }),
    },
  );
  game.remove('kiln.toml');
  game.write(files);
  game.env.POLYPHASE_PATH = '';
  game.stage = (target, ...args) => game.package(target, '--no-compile', ...args);
  game.refusal = (target, ...args) => {
    const { status, stderr, stdout } = game.tryPackage(target, '--no-compile', ...args);
    return status === 1 ? stderr + stdout : `exit ${status}`;
  };
  game.files = (folder) => listFiles(game.path(folder)).filter((path) => !path.startsWith('.kiln'));
  return game;
}
