import { once } from '../../base/once.ts';
import { loadKernel } from '../kernel.ts';

/** See assembly/mp3.ts. The globals are addresses. */
interface Mp3Kernel {
  samples: WebAssembly.Global;
  head: WebAssembly.Global;
  body: WebAssembly.Global;
  stored: WebAssembly.Global;
  openEncoder(sampleRate: number, channelCount: number, kilobits: number, level: number, cutoffHertz: number): number;
  prime(): void;
  encodeFrame(): number;
  frameSize(): number;
  openDecoder(sampleRate: number, channelCount: number): void;
  decodeFrame(size: number): boolean;
}

/** A frame has one or two granules of this many samples. `samples` holds two for each of two channels. */
export const GRANULE = 576;

export const mp3Kernel = once(() => loadKernel<Mp3Kernel>('mp3'));
