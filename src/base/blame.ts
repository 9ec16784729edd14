import { KilnError, messageOf } from './errors.ts';

/** Reports anything thrown against `file`, unless it names a file already. */
export function blame(file: string, error: unknown): KilnError {
  if (error instanceof KilnError && error.file) return error;
  return new KilnError(messageOf(error), { file, cause: error });
}
