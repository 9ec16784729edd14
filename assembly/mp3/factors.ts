// The bands' scale factors lie in four runs, each with a width in bits.
import { BitWriter } from './bit-writer';
import { Granule } from './granule';

/** Where the runs start and end, in long blocks and in short. MPEG-1 gives runs their widths two at a time. */
const LONG_RUNS: StaticArray<u8> = [0, 6, 11, 16, 21];
const SHORT_RUNS: StaticArray<u8> = [0, 9, 18, 27, 36];
export const LOW_WIDTHS: StaticArray<u8> = [0, 0, 0, 0, 3, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4];
export const HIGH_WIDTHS: StaticArray<u8> = [0, 1, 2, 3, 0, 1, 2, 3, 1, 2, 3, 1, 2, 3, 2, 3];

export function runsOf(granule: Granule): StaticArray<u8> {
  return granule.bands.windows === 1 ? LONG_RUNS : SHORT_RUNS;
}

function chooseMpeg1Widths(granule: Granule): void {
  const widths = granule.factorWidths;
  const low = max(widths[0], widths[1]);
  const high = max(widths[2], widths[3]);
  let best = 15;
  for (let code = 14; code >= 0; code--) {
    const fits = <i32>LOW_WIDTHS[code] >= low && <i32>HIGH_WIDTHS[code] >= high;
    if (fits && LOW_WIDTHS[code] + HIGH_WIDTHS[code] <= LOW_WIDTHS[best] + HIGH_WIDTHS[best]) best = code;
  }
  granule.widthCode = best;
  widths[0] = widths[1] = LOW_WIDTHS[best];
  widths[2] = widths[3] = HIGH_WIDTHS[best];
}

export function countFactors(granule: Granule, isMpeg1: bool): void {
  const runs = runsOf(granule);
  const widths = granule.factorWidths;
  for (let run = 0; run < 4; run++) {
    let all = 0;
    for (let band = <i32>runs[run]; band < <i32>runs[run + 1]; band++) all |= granule.factors[band];
    widths[run] = 32 - clz(all);
  }
  if (isMpeg1) chooseMpeg1Widths(granule);
  else granule.widthCode = ((widths[0] * 5 + widths[1]) << 4) | (widths[2] << 2) | widths[3];
  granule.factorBits = 0;
  for (let run = 0; run < 4; run++) granule.factorBits += widths[run] * <i32>(runs[run + 1] - runs[run]);
}

export function writeFactors(writer: BitWriter, granule: Granule): void {
  const runs = runsOf(granule);
  for (let run = 0; run < 4; run++) {
    for (let band = <i32>runs[run]; band < <i32>runs[run + 1]; band++) {
      writer.write(granule.factors[band], granule.factorWidths[run]);
    }
  }
}
