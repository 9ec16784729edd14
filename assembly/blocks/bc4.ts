// BC4, which is also BC3's alpha and each half of BC5: two 8-bit ends and sixteen 3-bit indices.
import { all, allInts, Vectors } from './lanes';
import { Line, packIndices, roundChannel } from './line';
import { ALPHA, loadTilesFrom, readChannel } from './pixels';
import { chooseRampIndices, fitRamp, samples } from './ramp';
import { storeHalves } from './tiles';

const line = new Line();
const indices = changetype<Vectors>(memory.data(16 * 16, 16));
/** The format numbers the high end 0, the low end 1, and the values between from high to low. */
const CODE_OF_INDEX = i8x16(1, 7, 6, 5, 4, 3, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0);

export function encodeBc4(tiles: i32, channel: i32, half: i32): void {
  for (let first = 0; first < tiles; first += 4) {
    loadTilesFrom(first);
    readChannel(channel, samples);
    fitRamp(all(7));
    roundChannel(line, ALPHA, 8);
    chooseRampIndices(line, all(7), indices);

    const low = line.low.code.at(ALPHA);
    const high = line.high.code.at(ALPHA);
    for (let pixel = 0; pixel < 16; pixel++) {
      indices.set(pixel, v128.and(i8x16.swizzle(CODE_OF_INDEX, indices.at(pixel)), allInts(7)));
    }
    const front = packIndices(indices, 0, 8, 3);
    const back = packIndices(indices, 8, 8, 3);
    const ends = v128.or(high, i32x4.shl(low, 8));
    storeHalves(first, half, v128.or(ends, i32x4.shl(front, 16)), v128.or(i32x4.shr_u(front, 16), i32x4.shl(back, 8)));
  }
}
