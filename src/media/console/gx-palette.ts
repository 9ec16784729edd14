import { type Image8, isOpaque } from '../image/image.ts';
import { GX_TEXELS } from './gx-texels.ts';
import { isGrey, type PackTexel, widen } from './texels.ts';

/** In the order of the numbers that a TPL stores. */
export const PALETTE_FORMATS = ['ia8', 'rgb565', 'rgb5a3'] as const;
type PaletteFormat = (typeof PALETTE_FORMATS)[number];

export interface Palette {
  format: PaletteFormat;
  /** 16-bit texels in that format. */
  entries: number[];
  /** The nearest entry's index. */
  pack: PackTexel;
}

interface Colour {
  texel: number;
  rgba: number[];
  count: number;
}

function unpack(texel: number, format: PaletteFormat): number[] {
  const field = (shift: number, bits: number) => widen((texel >> shift) & ((1 << bits) - 1), bits);
  if (format === 'ia8') return [field(0, 8), field(0, 8), field(0, 8), field(8, 8)];
  if (format === 'rgb565') return [field(11, 5), field(5, 6), field(0, 5), 255];
  if (texel & 0x8000) return [field(10, 5), field(5, 5), field(0, 5), 255];
  return [field(8, 4), field(4, 4), field(0, 4), Math.round(((texel >> 12) * 255) / 7)];
}

/** A set of colours, with their mean and the squared error of the channel that varies most. */
function measure(colours: Colour[]) {
  const total = colours.reduce((sum, { count }) => sum + count, 0);
  const average = (value: (rgba: number[]) => number) =>
    colours.reduce((sum, { rgba, count }) => sum + value(rgba) * count, 0) / total;
  const mean = [0, 1, 2, 3].map((channel) => average((rgba) => rgba[channel]));
  const errors = mean.map((middle, channel) => total * average((rgba) => (rgba[channel] - middle) ** 2));
  const error = Math.max(...errors);
  return { colours, mean, error, channel: errors.indexOf(error) };
}

/** Splits the set with the most error at its mean, until there are `size` sets or each is one colour. */
function clusterMeans(colours: Colour[], size: number): number[][] {
  const sets = [measure(colours)];
  while (sets.length < size) {
    const worst = sets.reduce((a, b) => (b.error > a.error ? b : a));
    if (worst.error === 0) break;
    const isLow = ({ rgba }: Colour) => rgba[worst.channel] <= worst.mean[worst.channel];
    const halves = [worst.colours.filter(isLow), worst.colours.filter((colour) => !isLow(colour))];
    sets.splice(sets.indexOf(worst), 1, ...halves.map(measure));
  }
  return sets.map(({ mean }) => mean.map(Math.round));
}

function nearestIndex(entries: number[][], [red, green, blue, alpha]: number[]): number {
  let nearest = 0;
  let least = Number.POSITIVE_INFINITY;
  for (const [index, entry] of entries.entries()) {
    const error = (entry[0] - red) ** 2 + (entry[1] - green) ** 2 + (entry[2] - blue) ** 2 + (entry[3] - alpha) ** 2;
    if (error < least) [nearest, least] = [index, error];
  }
  return nearest;
}

/** Up to `size` colours for an image. One that has no more than that keeps them all, at 16 bits. */
export function makePalette(image: Image8, size: number): Palette {
  const format = isGrey(image) ? 'ia8' : isOpaque(image) ? 'rgb565' : 'rgb5a3';
  const { pack } = GX_TEXELS[format];
  // Clear pixels count as one colour, so that what hides under them takes no entries.
  const texelAt: PackTexel = (rgba, at) => (rgba[at + 3] === 0 ? 0 : pack(rgba, at));
  const counts = new Uint32Array(0x10000);
  for (let at = 0; at < image.data.length; at += 4) counts[texelAt(image.data, at)]++;
  const colours: Colour[] = [];
  counts.forEach((count, texel) => {
    if (count > 0) colours.push({ texel, count, rgba: unpack(texel, format) });
  });
  // Clear keeps an entry to itself: averaged with a faint colour, it would show as a box around a sprite.
  const clear = format !== 'rgb565' && counts[0] > 0 ? colours.splice(0, 1) : [];
  const means = colours.length > 0 ? clusterMeans(colours, size - clear.length) : [];
  const entries = [...clear.map(({ texel }) => texel), ...means.map((mean) => pack(Uint8Array.from(mean), 0))];

  const widened = entries.map((texel) => unpack(texel, format));
  const indices = new Int16Array(0x10000).fill(-1);
  return {
    format,
    entries,
    pack(rgba, at) {
      const texel = texelAt(rgba, at);
      if (indices[texel] < 0) indices[texel] = nearestIndex(widened, unpack(texel, format));
      return indices[texel];
    },
  };
}
