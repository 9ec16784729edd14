import { once } from '../../base/once.ts';
import type { Image8 } from '../image/image.ts';

/** The parts of Basis Universal's JavaScript bindings that Kiln uses. */
export interface BasisEncoder {
  setSliceSourceImage(index: number, pixels: Uint8Array, width: number, height: number, type: number): boolean;
  setFormatMode(format: number): void;
  setSRGBOptions(srgb: boolean): void;
  setStatusOutput(on: boolean): void;
  setForceAlpha(on: boolean): void;
  setQualityLevel(quality: number): void;
  setETC1SCompressionLevel(level: number): void;
  setNoSelectorRDO(off: boolean): void;
  setNoEndpointRDO(off: boolean): void;
  setPackUASTCFlags(flags: number): void;
  setASTCOrXUASTCLDREffortLevel(level: number): void;
  setLDRChannelWeights(red: number, green: number, blue: number, alpha: number): void;
  setXUASTCLDRDeblockingMode(mode: number): void;
  setDDSFormat(name: string): void;
  setDDSBC7FLevel(level: number): void;
  encode(into: Uint8Array): number;
  encodeToDDS(into: Uint8Array): number;
  delete(): void;
}

export interface BasisFile {
  getFileDesc(): Record<
    'numEndpoints' | 'numSelectors' | `${'endpointPalette' | 'selectorPalette' | 'tables'}${'Ofs' | 'Len'}`,
    number
  >;
  getImageLevelDesc(image: number, level: number): Record<`${'rgb' | 'alpha'}File${'Ofs' | 'Len'}`, number>;
  close(): void;
  delete(): void;
}

interface Basis {
  initializeBasis(): void;
  BasisEncoder: new () => BasisEncoder;
  BasisFile: new (bytes: Uint8Array) => BasisFile;
}

const RAW_RGBA = 0;

// The package's own wrapper hides most formats, so its Emscripten module is loaded directly.
const loadBasis = once(async () => {
  const url = new URL('../basis/basis_encoder.js', import.meta.resolve('ktx2-encoder'));
  const basis: Basis = await (await import(url.href)).default({ print() {}, printErr() {} });
  basis.initializeBasis();
  return basis;
});

/** Runs Basis on some images. `encode` sets the encoder up, fills `into` and returns the length, or 0 on failure. */
export async function runBasis(
  images: Image8[],
  encode: (encoder: BasisEncoder, into: Uint8Array) => number,
): Promise<Uint8Array> {
  const encoder = new (await loadBasis()).BasisEncoder();
  try {
    encoder.setStatusOutput(false);
    let capacity = 1 << 20; // for headers and codebooks
    for (const [index, { data, width, height }] of images.entries()) {
      encoder.setSliceSourceImage(index, data, width, height, RAW_RGBA);
      capacity += (width + 3) * (height + 3) + 64;
    }
    const into = new Uint8Array(capacity);
    const length = encode(encoder, into);
    if (length === 0) throw new Error('Basis Universal could not encode the image');
    return into.subarray(0, length);
  } finally {
    encoder.delete();
  }
}

/** Opens the bytes of a `.basis` file for the length of a call. */
export async function readBasisFile<T>(bytes: Uint8Array, read: (file: BasisFile) => T): Promise<T> {
  const file = new (await loadBasis()).BasisFile(bytes);
  try {
    return read(file);
  } finally {
    file.close();
    file.delete();
  }
}
