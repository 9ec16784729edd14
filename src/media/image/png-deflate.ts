import { promisify } from 'node:util';
import { constants, deflateRaw, deflateSync, type ZlibOptions } from 'node:zlib';
import { once } from '../../base/once.ts';
import { loadKernel, reserveMemory } from '../kernel.ts';

export const ZLIB_HEADER = Uint8Array.of(0x78, 0x9c);
const ADLER_MODULUS = 65521;
/** The most bytes after which Adler-32's sums still fit a signed 32-bit integer. */
const ADLER_RUN = 3800;
/** Up to 9×9 pixels, deflating saves little, and setting it up costs more than the rest of the file. */
const STORED_BYTES = 340;
/** How far the kernel reads and writes past the end of its data. */
const SLACK_BYTES = 16;

function adler32(bytes: Uint8Array, previous = 1): number {
  let low = previous & 0xffff;
  let high = previous >>> 16;
  for (let at = 0; at < bytes.length; ) {
    const end = Math.min(bytes.length, at + ADLER_RUN);
    for (; at + 4 <= end; at += 4) {
      const one = bytes[at];
      const two = one + bytes[at + 1];
      const three = two + bytes[at + 2];
      const four = three + bytes[at + 3];
      high = (high + 4 * low + one + two + three + four) | 0;
      low = (low + four) | 0;
    }
    for (; at < end; at++) {
      low += bytes[at];
      high += low;
    }
    low %= ADLER_MODULUS;
    high %= ADLER_MODULUS;
  }
  return (high << 16) | low;
}

export function trailerOf(checksum: number): Uint8Array {
  return Uint8Array.of(checksum >> 24, checksum >> 16, checksum >> 8, checksum);
}

/** A zlib stream, in parts. */
export function deflateAtOnce(bytes: Uint8Array, options: ZlibOptions): Uint8Array[] {
  const { length } = bytes;
  if (length <= STORED_BYTES) {
    const lastBlock = Uint8Array.of(1, length, length >> 8, ~length, ~length >> 8);
    return [ZLIB_HEADER, lastBlock, bytes, trailerOf(adler32(bytes))];
  }
  return [deflateSync(bytes, { ...options, chunkSize: length + 64 })];
}

const quickDeflater = once(() =>
  loadKernel<{ free: WebAssembly.Global; deflate(start: number, end: number, to: number): number }>('deflate'),
);

/** A zlib stream that is somewhat larger than zlib's own, in a fraction of the time. It lasts until the next call. */
export function deflateQuickly(bytes: Uint8Array): Uint8Array {
  const kernel = quickDeflater();
  const start: number = kernel.free.value;
  const end = start + bytes.length;
  const memory = new Uint8Array(reserveMemory(kernel, end + 2 * bytes.length + 4 * SLACK_BYTES));
  memory.set(bytes, start);
  return memory.subarray(end + SLACK_BYTES, kernel.deflate(start, end, end + SLACK_BYTES));
}

/**
 * One zlib stream, in parts, from strips that are deflated side by side on zlib's threads.
 * Each strip is asked for while the earlier ones are being deflated.
 */
export async function deflateStrips(count: number, strip: (index: number) => Uint8Array, options: ZlibOptions) {
  const parts: Promise<Uint8Array>[] = [];
  let checksum = 1;
  for (let index = 0; index < count; index++) {
    const bytes = strip(index);
    const finishFlush = index === count - 1 ? constants.Z_FINISH : constants.Z_SYNC_FLUSH;
    // With room for all its output, a strip needs nothing more from this thread.
    parts.push(promisify(deflateRaw)(bytes, { ...options, finishFlush, chunkSize: bytes.length + 1024 }));
    checksum = adler32(bytes, checksum);
  }
  return [ZLIB_HEADER, ...(await Promise.all(parts)), trailerOf(checksum)];
}
