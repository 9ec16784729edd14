import { KilnError, messageOf } from '../base/errors.ts';

/** Anything that goes wrong with a pack is reported against it, unless it names a file already. */
export function blame(file: string, error: unknown): KilnError {
  if (error instanceof KilnError && error.file) return error;
  return new KilnError(messageOf(error), { file, cause: error });
}
