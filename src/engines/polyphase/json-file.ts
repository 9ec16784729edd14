import * as v from 'valibot';
import { KilnError, messageOf } from '../../base/errors.ts';
import { decodeText } from '../../base/text.ts';
import { parseJson } from '../../media/data/json.ts';

/** Reads one of the editor's JSON files. Keys that Kiln has no use for are passed over. */
export function readJsonFile<T>(schema: v.GenericSchema<unknown, T>, bytes: Uint8Array, file: string): T {
  try {
    return v.parse(schema, parseJson(decodeText(bytes)));
  } catch (cause) {
    const key = v.isValiError(cause) && v.getDotPath(cause.issues[0]);
    const line = cause instanceof KilnError ? cause.line : undefined;
    throw new KilnError([key, messageOf(cause)].filter(Boolean).join(': '), { file, line, cause });
  }
}
