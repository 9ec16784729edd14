import { alignUp, bytesOf } from '../../base/bytes.ts';
import { once } from '../../base/once.ts';
import { loadKernel, reserveMemory } from '../kernel.ts';
import type { Components } from './accessor.ts';
import { type ArrayType, allocate } from './allocate.ts';

type Loop =
  | 'addSkinned'
  | 'copyRows'
  | 'findEqualRows'
  | 'findMoved'
  | 'findRange'
  | 'foldQuaternions'
  | 'foldVectors'
  | 'fromFractions'
  | 'hashBytes'
  | 'invertTable'
  | 'largestIndex'
  | 'openTrack'
  | 'orderStrips'
  | 'packAttributes'
  | 'packIndices'
  | 'packTriangles'
  | 'quantizeWeights'
  | 'reduceKeys'
  | 'reduceTracks'
  | 'renumber'
  | 'snap'
  | 'splitExponent'
  | 'strayOf'
  | 'toFractions';

/** Growing is slow, so memory grows by at least this. Pages that are never touched cost nothing. */
const GROWTH = 2 ** 24;
/** A loop may read this far past the end of an array. */
const SPARE = 16;

/** The loops of `assembly/mesh.ts`, and the memory that they work in. */
export class Workspace {
  readonly loops = loadKernel<Record<Loop, (...numbers: number[]) => number> & { free: WebAssembly.Global }>('mesh');
  /** Never 0, which stands for "none". */
  readonly #first = alignUp(this.loops.free.value, 16);
  /** All of the memory. It is replaced when that grows. */
  floats = new Float32Array();
  #bytes = new Uint8Array();
  #used = this.#first;

  clear(): this {
    this.#used = this.#first;
    return this;
  }

  /** Returns the address of memory that holds anything. */
  reserve(byteLength: number): number {
    const address = this.#used;
    this.#used = alignUp(address + byteLength, 16);
    if (this.#used + SPARE > this.#bytes.length) {
      this.#bytes = new Uint8Array(reserveMemory(this.loops, alignUp(this.#used + SPARE, GROWTH)));
      this.floats = new Float32Array(this.#bytes.buffer);
    }
    return address;
  }

  zeros(byteLength: number, address = this.reserve(byteLength)): number {
    this.#bytes.fill(0, address, address + byteLength);
    return address;
  }

  put(array: Components, address = this.reserve(array.byteLength)): number {
    if (array instanceof Float32Array) this.floats.set(array, address / 4);
    else this.#bytes.set(bytesOf(array), address);
    return address;
  }

  /** Puts an array's numbers as floats. */
  putFloats(array: ArrayLike<number>): number {
    const address = this.reserve(array.length * 4);
    this.floats.set(array, address / 4);
    return address;
  }

  /** Copies an array out. */
  take<Values extends Components>(address: number, Type: ArrayType<Values>, length: number): Values {
    const array = allocate(Type, length);
    array.set(new Type(this.#bytes.buffer, address, length));
    return array;
  }
}

const shared = once(() => new Workspace());

/** This thread's workspace, emptied. Addresses from an earlier call are void. */
export function workspace(): Workspace {
  return shared().clear();
}
