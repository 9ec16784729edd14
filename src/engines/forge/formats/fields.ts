import type { ByteWriter } from '../../../base/bytes.ts';
import { KilnError } from '../../../base/errors.ts';

export const NAME_BYTES = 63;

/** Refuses what Forge's loader would. `what` is a plural, such as `nodes`. */
export function checkLimit(count: number, limit: number, what: string, advice: string): void {
  if (count > limit) throw new KilnError(`there are ${count} ${what}, and Forge loads at most ${limit}; ${advice}`);
}

/** A name as Forge holds it, cut between characters. */
export function shortName(name: string, warn: (message: string) => void): string {
  const { read } = new TextEncoder().encodeInto(name, new Uint8Array(NAME_BYTES));
  if (read < name.length) warn(`the name "${name}" is cut to the ${NAME_BYTES} bytes that Forge holds`);
  return name.slice(0, read);
}

/** Takes a `shortName`. */
export function writeName(out: ByteWriter, name: string): ByteWriter {
  return out.text(name).zeros(NAME_BYTES + 1 - Buffer.byteLength(name));
}
