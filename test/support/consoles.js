const ETC_STEPS = [
  [2, 8],
  [5, 17],
  [9, 29],
  [13, 42],
  [18, 60],
  [24, 80],
  [33, 106],
  [47, 183],
];
const NONE = 0xffffffff;

const scale = (value, bits) => Math.round(((value & (2 ** bits - 1)) * 255) / (2 ** bits - 1));
const grey = (value, alpha = 255) => [value, value, value, alpha];

/** By format number: bits a texel, and its RGBA. */
const PICA_TEXELS = [
  [32, (t) => [t >>> 24, scale(t >> 16, 8), scale(t >> 8, 8), t & 255]],
  [24, (t) => [t >> 16, scale(t >> 8, 8), t & 255, 255]],
  [16, (t) => [scale(t >> 11, 5), scale(t >> 6, 5), scale(t >> 1, 5), scale(t, 1)]],
  [16, (t) => [scale(t >> 11, 5), scale(t >> 5, 6), scale(t, 5), 255]],
  [16, (t) => [12, 8, 4, 0].map((shift) => scale(t >> shift, 4))],
  [16, (t) => grey(t >> 8, t & 255)],
  [16, (t) => [t >> 8, t & 255, 0, 255]],
  [8, (t) => grey(t)],
  [8, (t) => grey(0, t)],
  [8, (t) => grey(scale(t >> 4, 4), scale(t, 4))],
  [4, (t) => grey(scale(t, 4))],
  [4, (t) => grey(0, scale(t, 4))],
];

function etcPixel(block, x, y) {
  const [low, high] = [block.readUInt32LE(0), block.readUInt32LE(4)];
  const isSecond = (high & 1 ? y : x) >= 2;
  const step = ETC_STEPS[(high >> (isSecond ? 2 : 5)) & 7][(low >> (4 * x + y)) & 1];
  const offset = (low >>> (16 + 4 * x + y)) & 1 ? -step : step;
  return [24, 16, 8].map((shift) => {
    const byte = (high >>> shift) & 255;
    const base =
      high & 2 ? scale((byte >> 3) + (isSecond ? (byte << 29) >> 29 : 0), 5) : scale(byte >> (isSecond ? 0 : 4), 4);
    return Math.max(0, Math.min(255, base + offset));
  });
}

/** The RGBA at (x, y) of 3DS texels in the format with this number. */
export function picaPixel(data, format, width, x, y) {
  const tile = (y >> 3) * (width >> 3) + (x >> 3);
  if (format >= 12) {
    const size = format === 13 ? 16 : 8;
    const block = data.subarray((tile * 4 + ((y >> 1) & 2) + ((x >> 2) & 1)) * size);
    const nibble = 4 * (x & 3) + (y & 3);
    const alpha = format === 13 ? scale(block[nibble >> 1] >> (4 * (nibble & 1)), 4) : 255;
    return [...etcPixel(block.subarray(size - 8), x & 3, y & 3), alpha];
  }
  const [bits, toRgba] = PICA_TEXELS[format];
  const index = tile * 64 + [0, 1, 4, 5, 16, 17, 20, 21][x & 7] + [0, 2, 8, 10, 32, 34, 40, 42][y & 7];
  return toRgba(bits === 4 ? data[index >> 1] >> (4 * (index & 1)) : data.readUIntLE((index * bits) / 8, bits / 8));
}

/** A t3x with one stored image. */
export function readT3x(bytes) {
  const [width, height] = [8 << (bytes[2] & 7), 8 << ((bytes[2] >> 3) & 7)];
  const data = bytes.subarray(21);
  if (bytes.readUInt32LE(17) !== data.length * 256) throw new Error('the t3x is not stored, or its size is wrong');
  const picture = [0, 1, 2, 3, 4, 5].map((field) => bytes.readUInt16LE(5 + 2 * field));
  return {
    width,
    height,
    format: bytes[3],
    mips: bytes[4],
    picture,
    data,
    pixel: (x, y) => picaPixel(data, bytes[3], width, x, y),
  };
}

export function readTpl(bytes) {
  if (bytes.readUInt32BE(0) !== 0x0020af30) throw new Error('not a TPL');
  const [format, offset, wrap, , minFilter] = [24, 28, 32, 36, 40].map((at) => bytes.readUInt32BE(at));
  const size = { width: bytes.readUInt16BE(22), height: bytes.readUInt16BE(20) };
  return { ...size, format, wrap, minFilter, mips: bytes[54], data: bytes.subarray(offset) };
}

/** Opens a file as the console does, through the hash tables. Undefined if it is not there. */
export function openInRomfs(romfs, path) {
  const u32 = (at) => romfs.readUInt32LE(at);
  const find = (header, recordSize, parent, name) => {
    let hash = parent ^ 123456789;
    for (const unit of name.split('')) hash = (((hash >>> 5) | (hash << 27)) ^ unit.charCodeAt(0)) >>> 0;
    for (let offset = u32(u32(header) + 4 * (hash % (u32(header + 4) / 4))); offset !== NONE;) {
      const end = u32(header + 8) + offset + recordSize;
      if (u32(end - recordSize) === parent && romfs.toString('utf16le', end, end + u32(end - 4)) === name)
        return offset;
      offset = u32(end - 8);
    }
  };
  const names = path.split('/');
  const folder = names.slice(0, -1).reduce((parent, name) => find(0x04, 24, parent, name), 0);
  const file = find(0x14, 32, folder, names.at(-1));
  if (file === undefined) return undefined;
  const start = u32(0x24) + u32(u32(0x1c) + file + 8);
  return romfs.subarray(start, start + u32(u32(0x1c) + file + 16));
}

export function split3dsx(bytes) {
  const [smdh, size, romfs] = [0x20, 0x24, 0x28].map((at) => bytes.readUInt32LE(at));
  return { program: bytes.subarray(44, smdh), smdh: bytes.subarray(smdh, smdh + size), romfs: bytes.subarray(romfs) };
}

const words = (write, values) => Buffer.concat(values.map((value) => wordOf(write, value)));

function wordOf(write, value) {
  const word = Buffer.alloc(4);
  word[write](value);
  return word;
}

/** A 3DSX with a plain header, `size` bytes of code and one relocation. */
export function bare3dsx(size = 8) {
  const header = words('writeUInt32LE', [0x58534433, 0x00080020, 0, 0, size, 0, 4, 4, 1, 0, 0, 0, 0, 0]);
  return Buffer.concat([header, Buffer.alloc(size, 0xe1), Buffer.of(0, 0, 1, 0)]);
}

/** A PowerPC ELF of segments, each `{ address, bytes, bss, code }`. The first holds the entry point. */
export function powerPcElf(segments) {
  const header = [
    0x7f454c46,
    0x01020100,
    0,
    0,
    0x00020014,
    1,
    segments[0].address,
    52,
    0,
    0,
    0x00340020,
    segments.length << 16,
    0,
  ];
  let offset = 52 + 32 * segments.length;
  const table = segments.flatMap(({ address, bytes, bss = 0, code }) => {
    offset += bytes.length;
    return [1, offset - bytes.length, address, address, bytes.length, bytes.length + bss, code ? 5 : 6, 32];
  });
  return Buffer.concat([words('writeUInt32BE', [...header, ...table]), ...segments.map(({ bytes }) => bytes)]);
}
