import { alignUp, bytesOf } from '../../base/bytes.ts';
import { once } from '../../base/once.ts';
import { loadKernel, reserveMemory } from '../kernel.ts';

type Loop =
  | 'addSkinned'
  | 'copyRows'
  | 'findEqualRows'
  | 'findRange'
  | 'invertTable'
  | 'largestWord'
  | 'quantizeWeights'
  | 'renumber'
  | 'snap'
  | 'splitExponent';

/** Growing is slow, so memory grows by at least this. Pages that are never touched cost nothing. */
const GROWTH = 2 ** 24;
/** Address 0 stands for "none". */
const FIRST_ADDRESS = 16;

/** The loops of `assembly/mesh.ts`, and the memory that they work in. */
class Workspace {
  readonly loops = loadKernel<Record<Loop, (...numbers: number[]) => number>>('mesh');
  #bytes = new Uint8Array();
  #used = FIRST_ADDRESS;

  clear(): this {
    this.#used = FIRST_ADDRESS;
    return this;
  }

  /** Returns the address of memory that holds anything. */
  reserve(byteLength: number): number {
    const address = this.#used;
    this.#used = alignUp(address + byteLength, 16);
    if (this.#used > this.#bytes.length) {
      this.#bytes = new Uint8Array(reserveMemory(this.loops, alignUp(this.#used, GROWTH)));
    }
    return address;
  }

  zeros(byteLength: number): number {
    const address = this.reserve(byteLength);
    this.#bytes.fill(0, address, address + byteLength);
    return address;
  }

  put(array: ArrayBufferView): number {
    const address = this.reserve(array.byteLength);
    this.#bytes.set(bytesOf(array), address);
    return address;
  }

  /** Fills `array` from an address. */
  take<T extends ArrayBufferView>(address: number, array: T): T {
    bytesOf(array).set(this.#bytes.subarray(address, address + array.byteLength));
    return array;
  }
}

const shared = once(() => new Workspace());

/** This thread's workspace, emptied. Addresses from an earlier call are void. */
export function workspace(): Workspace {
  return shared().clear();
}
