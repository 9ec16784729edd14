import { KilnError } from '../../base/errors.ts';
import { hasTag } from './sound.ts';

export interface Mp3Frame {
  offset: number;
  size: number;
  sampleRate: number;
  channelCount: number;
  /** Sound frames that it decodes to. */
  duration: number;
  /** Where a Xing tag would start, from `offset`. */
  tagOffset: number;
}

const MPEG1_BITRATES = [
  [0, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448],
  [0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384],
  [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
];
const MPEG2_BITRATES = [
  [0, 32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256],
  [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
];
/** By the header's version field. */
const RATE_DIVISORS = [4, Number.NaN, 2, 1];

/** In kbit/s, by the header's bitrate field. */
function bitratesOf(sampleRate: number, layer: number): number[] {
  return sampleRate >= 32_000 ? MPEG1_BITRATES[layer - 1] : MPEG2_BITRATES[layer === 1 ? 0 : 1];
}

export function frameAt(bytes: Uint8Array, offset: number): Mp3Frame | undefined {
  if (bytes[offset] !== 0xff || bytes[offset + 1] < 0xe0 || offset + 4 > bytes.length) return undefined;
  const layer = 4 - ((bytes[offset + 1] >> 1) & 3);
  const sampleRate =
    [44_100, 48_000, 32_000][(bytes[offset + 2] >> 2) & 3] / RATE_DIVISORS[(bytes[offset + 1] >> 3) & 3];
  const bitrate = layer < 4 && sampleRate && bitratesOf(sampleRate, layer)[bytes[offset + 2] >> 4];
  if (!bitrate) return undefined;
  const isMpeg1 = sampleRate >= 32_000;
  const duration = layer === 1 ? 384 : layer === 2 || isMpeg1 ? 1152 : 576;
  const slot = layer === 1 ? 4 : 1;
  const size = (Math.floor((duration * bitrate * 125) / sampleRate / slot) + ((bytes[offset + 2] >> 1) & 1)) * slot;
  const channelCount = bytes[offset + 3] >> 6 === 3 ? 1 : 2;
  const sideInfo = (isMpeg1 ? [17, 32] : [9, 17])[channelCount - 1];
  return { offset, size, sampleRate, channelCount, duration, tagOffset: 4 + sideInfo };
}

/** The offset after any ID3v2 tags that stand at `offset`. */
export function skipId3(bytes: Uint8Array, offset = 0): number {
  while (hasTag(bytes, offset, 'ID3')) {
    const size = bytes.subarray(offset + 6, offset + 10).reduce((sum, byte) => (sum << 7) | (byte & 127), 0);
    offset += size + (bytes[offset + 5] & 0x10 ? 20 : 10);
  }
  return offset;
}

/** Any bytes can look like one header, so a run of frames only starts where three agree or the file ends. */
function startsRun(bytes: Uint8Array, first: Mp3Frame): boolean {
  for (let count = 1, offset = first.offset + first.size; count < 3 && offset !== bytes.length; count++) {
    const next = frameAt(bytes, offset);
    if (next?.sampleRate !== first.sampleRate) return count > 1 && hasTag(bytes, offset, 'TAG');
    offset += next.size;
  }
  return true;
}

/** Every MPEG audio frame, passing over the tags and padding around them. */
export function readFrames(bytes: Uint8Array): Mp3Frame[] {
  const frames: Mp3Frame[] = [];
  let expected = -1;
  for (let offset = skipId3(bytes); offset < bytes.length; offset = skipId3(bytes, offset)) {
    const frame = frameAt(bytes, offset);
    if (frame && (offset === expected || startsRun(bytes, frame))) {
      frames.push(frame);
      expected = offset + frame.size;
      offset = expected;
    } else offset++;
  }
  if (expected > bytes.length) throw new KilnError('the MP3 ends early');
  return frames;
}
