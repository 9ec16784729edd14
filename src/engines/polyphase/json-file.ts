import * as v from 'valibot';
import { KilnError, messageOf } from '../../base/errors.ts';
import { decodeText } from '../../base/text.ts';

/** Reads one of the editor's JSON files. Keys that Kiln has no use for are passed over. */
export function readJsonFile<T>(schema: v.GenericSchema<unknown, T>, bytes: Uint8Array, file: string): T {
  const text = decodeText(bytes, file);
  try {
    return v.parse(schema, JSON.parse(text));
  } catch (cause) {
    const key = v.isValiError(cause) ? v.getDotPath(cause.issues[0]) : 'the JSON is not valid';
    throw new KilnError([key, messageOf(cause)].filter(Boolean).join(': '), { file, cause });
  }
}
