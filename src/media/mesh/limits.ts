import { KilnError } from '../../base/errors.ts';

const MAX_DECODED_BYTES = 2 ** 30;

/** Call before allocating what a file asks for. */
export type Allowance = (byteCount: number) => void;

/** Counts the memory that decoding one model takes, so that a small file cannot ask for a huge amount. */
export function createAllowance(): Allowance {
  let total = 0;
  return (byteCount) => {
    total += byteCount;
    if (!(byteCount >= 0 && total <= MAX_DECODED_BYTES)) {
      throw new KilnError('the model unpacks to more than 1 GiB; it is damaged, or needs splitting');
    }
  };
}
