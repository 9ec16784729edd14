// The layout of a frame. Its head is the header and the side information. Its body may start in the room that
// earlier frames left unused, the reservoir, so bodies are written as a stream of their own.
import { Block } from './bands';
import { BitWriter } from './bit-writer';
import { writeFactors } from './factors';
import { Granule } from './granule';
import { writeValues } from './huffman';
import { SAMPLE_RATES } from './standard';

const MPEG1_BITRATES: StaticArray<i32> = [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const MPEG2_BITRATES: StaticArray<i32> = [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
const VERSION_FIELDS: StaticArray<i32> = [3, 2, 0];
export const JOINT_STEREO = 1;
export const MONO = 3;
/** A decoder need hold no more than this of a frame and its reservoir. */
const DECODER_BUFFER = 1440;

/** What all of a stream's frames share. */
export class Format {
  rateIndex: i32 = 0;
  isMpeg1: bool = false;
  /** For each channel. */
  granules: i32 = 1;
  headSize: i32 = 0;

  constructor(
    public sampleRate: i32,
    public channels: i32,
  ) {
    while (SAMPLE_RATES[this.rateIndex] !== sampleRate) this.rateIndex++;
    this.isMpeg1 = this.rateIndex < 3;
    this.granules = this.isMpeg1 ? 2 : 1;
    this.headSize = 4 + (this.isMpeg1 ? (channels === 1 ? 17 : 32) : channels === 1 ? 9 : 17);
  }

  /** MPEG-2.5 stops at 64 kbit/s. */
  get topBitrateIndex(): i32 {
    return this.rateIndex < 6 ? 14 : 8;
  }

  /** Private bits, and then in MPEG-1 four flags for each channel that share factors between its granules. */
  get sharingBits(): i32 {
    return this.isMpeg1 ? (this.channels === 1 ? 9 : 11) : this.channels;
  }

  kilobits(bitrateIndex: i32): i32 {
    return (this.isMpeg1 ? MPEG1_BITRATES : MPEG2_BITRATES)[bitrateIndex];
  }

  /** A frame's size in bytes, times the sample rate. */
  scaledSize(bitrateIndex: i32): i32 {
    return this.kilobits(bitrateIndex) * 72_000 * this.granules;
  }

  /** The bytes that an unpadded frame has for bodies. */
  room(bitrateIndex: i32): i32 {
    return this.scaledSize(bitrateIndex) / this.sampleRate - this.headSize;
  }

  reservoirLimit(bitrateIndex: i32): i32 {
    return max(0, min(this.isMpeg1 ? 511 : 255, DECODER_BUFFER - this.headSize - this.room(bitrateIndex)));
  }
}

export class Frame {
  bitrateIndex: i32 = 0;
  isPadded: bool = false;
  isMidSide: bool = false;
  /** How many bytes before its own room the body starts. */
  reservoir: i32 = 0;

  /** In order of time, then of channel. */
  constructor(public granules: StaticArray<Granule>) {}
}

function writeSideInformation(writer: BitWriter, granule: Granule, isMpeg1: bool): void {
  writer.write(granule.bits, 12);
  writer.write(granule.pairsEnd >> 1, 9);
  writer.write(granule.gain, 8);
  writer.write(granule.widthCode, isMpeg1 ? 4 : 9);
  const tables = (granule.tables[0] << 5) | granule.tables[1];
  if (granule.block === Block.Long) {
    writer.write((tables << 5) | granule.tables[2], 16);
    writer.write(((granule.secondRegion - 1) << 3) | (granule.thirdRegion - granule.secondRegion - 1), 7);
  } else {
    writer.write(8 | (granule.block << 1), 4);
    writer.write(
      (tables << 9) | (granule.windowGains[0] << 6) | (granule.windowGains[1] << 3) | granule.windowGains[2],
      19,
    );
  }
  const flags = ((<i32>granule.isEmphasised) << 2) | ((<i32>granule.isCoarse) << 1) | <i32>granule.hasPlainQuads;
  writer.write(flags, isMpeg1 ? 3 : 2);
}

export function writeHead(writer: BitWriter, format: Format, frame: Frame): void {
  const isMono = format.channels === 1;
  // The sync word, the version, layer III and no checksum.
  writer.write(0xffe3 | (VERSION_FIELDS[format.rateIndex / 3] << 3), 16);
  writer.write((frame.bitrateIndex << 4) | ((format.rateIndex % 3) << 2) | ((<i32>frame.isPadded) << 1), 8);
  writer.write(((isMono ? MONO : JOINT_STEREO) << 6) | ((<i32>frame.isMidSide) << 5), 8);
  writer.write(frame.reservoir, format.isMpeg1 ? 9 : 8);
  writer.write(0, format.sharingBits);
  for (let index = 0; index < frame.granules.length; index++) {
    writeSideInformation(writer, frame.granules[index], format.isMpeg1);
  }
}

export function writeBody(writer: BitWriter, frame: Frame): void {
  for (let index = 0; index < frame.granules.length; index++) {
    writeFactors(writer, frame.granules[index]);
    writeValues(writer, frame.granules[index]);
  }
}
