import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { KilnError } from '../../base/errors.ts';
import { once } from '../../base/once.ts';
import { toSfnt, toWoff2 } from './font-file.ts';
import type { Axes } from './typeface.ts';

export interface WebFontJob {
  bytes: Uint8Array;
  /** Without it, every glyph stays. */
  codePoints?: number[];
  /** These axes are fixed; any others stay variable. */
  axes: Axes;
}

type Subsetter = Record<string, (...values: number[]) => number>;

const WRITABLE_MEMORY = 2;
const LAYOUT_FEATURES = 6;
const NAME_IDS = 4;

const compile = once(() => {
  const path = createRequire(import.meta.url).resolve('harfbuzzjs/dist/harfbuzz-subset.wasm');
  return new WebAssembly.Module(readFileSync(path));
});

/** Each font gets an instance of its own, so nothing needs freeing. */
function subset(sfnt: Uint8Array, { codePoints, axes }: WebFontJob): Uint8Array {
  const { exports } = new WebAssembly.Instance(compile());
  const memory = exports.memory as WebAssembly.Memory;
  const hb = exports as Subsetter;
  hb._initialize();
  const address = hb.malloc(sfnt.length);
  if (!address) throw new KilnError('the font is too large to subset');
  new Uint8Array(memory.buffer).set(sfnt, address);
  const face = hb.hb_face_create(hb.hb_blob_create(address, sfnt.length, WRITABLE_MEMORY, 0, 0), 0);
  const input = hb.hb_subset_input_create_or_fail();
  if (codePoints) {
    for (const codePoint of codePoints) hb.hb_set_add(hb.hb_subset_input_unicode_set(input), codePoint);
    // By default the subsetter drops optional features, such as tabular figures, and the font's licence.
    for (const kind of [LAYOUT_FEATURES, NAME_IDS]) {
      hb.hb_set_clear(hb.hb_subset_input_set(input, kind));
      hb.hb_set_invert(hb.hb_subset_input_set(input, kind));
    }
  } else hb.hb_subset_input_keep_everything(input);
  for (const [tag, value] of Object.entries(axes)) {
    hb.hb_subset_input_pin_axis_location(input, face, Buffer.from(tag.padEnd(4)).readUInt32BE(), value);
  }
  const result = hb.hb_subset_or_fail(face, input);
  const blob = result && hb.hb_face_reference_blob(result);
  const length = blob && hb.hb_blob_get_length(blob);
  if (!length) throw new KilnError('the font has tables that cannot be subset');
  const start = hb.hb_blob_get_data(blob, 0);
  return new Uint8Array(memory.buffer, start, length).slice();
}

export async function makeWebFont(job: WebFontJob): Promise<Uint8Array> {
  const sfnt = await toSfnt(job.bytes);
  return toWoff2(job.codePoints || Object.keys(job.axes).length > 0 ? subset(sfnt, job) : sfnt);
}
