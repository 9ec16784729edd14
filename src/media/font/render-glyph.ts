import { KilnError } from '../../base/errors.ts';
import type { Image8 } from '../image/image.ts';
import { distanceField } from './distance-field.ts';
import { removeArtifacts } from './field-artifacts.ts';
import { coverage } from './fill.ts';
import { flatten, type Segment } from './outline.ts';

export type GlyphStyle = 'msdf' | 'mtsdf' | 'sdf' | 'bitmap';

export interface GlyphJob {
  outline: Float32Array;
  /** Pixels per font unit. */
  scale: number;
  style: GlyphStyle;
  /** The span of distances, in pixels, that 0 to 255 stands for. Half of it lies outside the outline. */
  range: number;
}

/** `left` and `top` place the image from the glyph's origin, in whole pixels with Y up. */
export interface GlyphImage extends Image8 {
  left: number;
  top: number;
}

const MAX_SIDE = 4096;

function paint(segments: Segment[], width: number, height: number, { style, range }: GlyphJob): Uint8Array {
  const pixels = new Uint8ClampedArray(width * height * 4).fill(255);
  /** Copies every `stride`th value into one channel, turning the rows over. */
  const write = (channel: number, values: Float32Array, stride: number, gain: number, bias: number) => {
    for (let y = 0, from = 0; y < height; y++) {
      const row = (height - 1 - y) * width * 4 + channel;
      for (let x = 0; x < width; x++, from += stride) pixels[row + x * 4] = values[from] * gain + bias;
    }
  };
  if (style === 'bitmap') write(3, coverage(segments, width, height), 1, 255, 0);
  else {
    const field = distanceField(segments, width, height, range / 2);
    if (style !== 'sdf') removeArtifacts(field);
    for (const channel of [0, 1, 2]) {
      if (style === 'sdf') write(channel, field.distances, 1, 255 / range, 127.5);
      else write(channel, field.channels.subarray(channel), 3, 255 / range, 127.5);
    }
    if (style === 'mtsdf') write(3, field.distances, 1, 255 / range, 127.5);
  }
  return new Uint8Array(pixels.buffer);
}

/** Distance fields are opaque, but for MTSDF's true distance in alpha. Bitmaps are white, with coverage in alpha. */
export function renderGlyph(job: GlyphJob): GlyphImage {
  const segments = flatten(job.outline, job.scale);
  if (segments.length === 0) return { width: 0, height: 0, data: new Uint8Array(), left: 0, top: 0 };
  const box = { ...segments[0] };
  for (const { x0, y0 } of segments) {
    box.x0 = Math.min(box.x0, x0);
    box.y0 = Math.min(box.y0, y0);
    box.x1 = Math.max(box.x1, x0);
    box.y1 = Math.max(box.y1, y0);
  }
  // On whole pixels, because BMFont's offsets are integers.
  const margin = job.style === 'bitmap' ? 1 : job.range / 2;
  const left = Math.floor(box.x0 - margin);
  const bottom = Math.floor(box.y0 - margin);
  const width = Math.ceil(box.x1 + margin) - left;
  const height = Math.ceil(box.y1 + margin) - bottom;
  if (!(Math.max(width, height) <= MAX_SIDE)) throw new KilnError(`it would be over ${MAX_SIDE} pixels across`);
  for (const segment of segments) {
    segment.x0 -= left;
    segment.x1 -= left;
    segment.y0 -= bottom;
    segment.y1 -= bottom;
  }
  return { width, height, data: paint(segments, width, height, job), left, top: bottom + height };
}
