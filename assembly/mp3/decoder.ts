// Decodes layer III as today's encoders write it: with no intensity stereo and no mixed blocks.
import { Bands, Block, LINES } from './bands';
import { BitReader } from './bit-reader';
import { HIGH_WIDTHS, LOW_WIDTHS, runsOf } from './factors';
import { Format, JOINT_STEREO, MONO } from './frame';
import { Granule, rotateStereo } from './granule';
import { readValues } from './huffman-reader';
import { gainOfBand, stepAt } from './quantise';
import { Synthesiser } from './synthesis';

const LAYER_III = 1;
const MAX_RESERVOIR = 511;
/** Of any layer. */
export const MAX_FRAME = 3000;
/** Zeros after the body, further than any read can stray. */
const SLACK = 64;
/** In MPEG-2, width codes from here on lay the factors out in other runs. */
const RARE_WIDTH_CODES = 400;
const SMALL_VALUES = 256;

const bodies = memory.data(MAX_RESERVOIR + MAX_FRAME + SLACK);
const expanded = changetype<StaticArray<f32>>(memory.data(SMALL_VALUES * 4));

function expand(size: i32): f32 {
  return <f32>size * Mathf.cbrt(<f32>size);
}
for (let size = 0; size < SMALL_VALUES; size++) expanded[size] = expand(size);

/** `shared` has a bit for each run that is taken from `earlier`, the first run's highest. */
function readFactors(reader: BitReader, granule: Granule, earlier: Granule, shared: i32): void {
  const runs = runsOf(granule);
  for (let run = 0; run < 4; run++) {
    for (let band = <i32>runs[run]; band < <i32>runs[run + 1]; band++) {
      granule.factors[band] = shared & (8 >> run) ? earlier.factors[band] : reader.read(granule.factorWidths[run]);
    }
  }
  for (let band = <i32>runs[4]; band < granule.bands.count; band++) granule.factors[band] = 0;
}

function dequantise(granule: Granule): void {
  const bands = granule.bands;
  for (let band = 0; band < bands.count; band++) {
    const step = stepAt(gainOfBand(granule, band) - (granule.factors[band] << (granule.isCoarse ? 2 : 1)));
    for (let line = bands.edges[band]; line < bands.edges[band + 1]; line++) {
      const value = granule.values[line];
      const size = abs(value);
      granule.spectrum[line] = copysign<f32>(step * (size < SMALL_VALUES ? expanded[size] : expand(size)), <f32>value);
    }
  }
}

export class Decoder {
  private reader: BitReader = new BitReader();
  private granules: StaticArray<Granule> = new StaticArray<Granule>(4);
  private synthesisers: StaticArray<Synthesiser> = [new Synthesiser(), new Synthesiser()];
  private long: Bands;
  private short: Bands;
  /** Bytes of earlier frames' room at the start of `bodies`. */
  private saved: i32 = 0;

  constructor(private format: Format) {
    this.long = new Bands(format.rateIndex, 1, <f32>format.sampleRate);
    this.short = new Bands(format.rateIndex, 3, <f32>format.sampleRate);
    for (let index = 0; index < 4; index++) this.granules[index] = new Granule(this.long);
  }

  /** Each channel's samples go `stride` bytes after the last's. False if the frame is of a rare kind, or damaged. */
  decode(frame: usize, size: i32, output: usize, stride: usize): bool {
    const reader = this.reader;
    const channels = this.format.channels;
    const count = channels * this.format.granules;
    reader.position = <u32>frame * 8 + 13;
    if (reader.read(2) !== LAYER_III) return false;
    const headSize = this.format.headSize + (reader.read(1) ? 0 : 2);
    reader.position += 8;
    const mode = reader.read(2);
    const isMidSide = reader.read(1) === 1 && mode === JOINT_STEREO;
    const hasIntensity = reader.read(1) === 1 && mode === JOINT_STEREO;
    if (hasIntensity || (mode === MONO) !== (channels === 1) || size < headSize) return false;

    reader.position = (<u32>frame + headSize - this.format.headSize + 4) * 8;
    const reservoir = reader.read(this.format.isMpeg1 ? 9 : 8);
    const shared = reader.read(this.format.sharingBits);
    for (let index = 0; index < count; index++) if (!this.readSideInformation(this.granules[index])) return false;
    if (reservoir > this.saved) return false;

    const filled = this.saved + size - headSize;
    memory.copy(bodies + this.saved, frame + headSize, size - headSize);
    memory.fill(bodies + filled, 0, SLACK);
    let start = (<u32>bodies + this.saved - reservoir) * 8;
    for (let index = 0; index < count; index++) {
      const granule = this.granules[index];
      const end = start + granule.valueBits;
      const earlier = this.granules[index % channels];
      const sharedRuns = index < channels ? 0 : (shared >> (4 * (count - 1 - index))) & 15;
      const hasShort = granule.block === Block.Short || earlier.block === Block.Short;
      if (end > (<u32>bodies + filled) * 8 || (sharedRuns && hasShort)) return false;
      reader.position = start;
      readFactors(reader, granule, earlier, sharedRuns);
      if (!readValues(reader, granule, end)) return false;
      dequantise(granule);
      start = end;
    }
    this.saved = min(filled, MAX_RESERVOIR);
    memory.copy(bodies, bodies + filled - this.saved, this.saved);

    for (let first = 0; first < count; first += channels, output += LINES * 4) {
      const left = this.granules[first];
      if (isMidSide) rotateStereo(left, this.granules[first + 1], left, this.granules[first + 1]);
      for (let index = 0; index < channels; index++) {
        this.synthesisers[index].run(output + <usize>index * stride, this.granules[first + index]);
      }
    }
    return true;
  }

  /** `valueBits` gets the length of the factors and values together. */
  private readSideInformation(granule: Granule): bool {
    const reader = this.reader;
    const isMpeg1 = this.format.isMpeg1;
    granule.valueBits = reader.read(12);
    granule.pairsEnd = 2 * reader.read(9);
    granule.gain = reader.read(8);
    const code = reader.read(isMpeg1 ? 4 : 9);
    const widths = granule.factorWidths;
    widths[0] = isMpeg1 ? <i32>LOW_WIDTHS[code] : (code >> 4) / 5;
    widths[1] = isMpeg1 ? widths[0] : (code >> 4) % 5;
    widths[2] = isMpeg1 ? <i32>HIGH_WIDTHS[code] : (code >> 2) & 3;
    widths[3] = isMpeg1 ? widths[2] : code & 3;
    const isSwitched = reader.read(1) === 1;
    granule.block = isSwitched ? reader.read(2) : Block.Long;
    if (isSwitched && (reader.read(1) === 1 || granule.block === Block.Long)) return false;
    const isShort = granule.block === Block.Short;
    granule.bands = isShort ? this.short : this.long;
    for (let region = 0; region < 3; region++) granule.tables[region] = reader.read(isSwitched && region === 2 ? 0 : 5);
    for (let window = 0; window < 3; window++) {
      const gain = reader.read(isSwitched ? 3 : 0);
      granule.windowGains[window] = isShort ? gain : 0;
    }
    granule.secondRegion = isSwitched ? (isShort ? 9 : 8) : reader.read(4) + 1;
    granule.thirdRegion = isSwitched ? granule.bands.count : min(22, granule.secondRegion + reader.read(3) + 1);
    granule.isEmphasised = isMpeg1 && reader.read(1) === 1 && !isShort;
    granule.isCoarse = reader.read(1) === 1;
    granule.hasPlainQuads = reader.read(1) === 1;
    return granule.pairsEnd <= LINES && code < RARE_WIDTH_CODES;
  }
}
