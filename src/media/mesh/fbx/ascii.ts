import { KilnError } from '../../../base/errors.ts';
import { decodeText } from '../../../base/text.ts';
import { type FbxRecord, type FbxValue, integerValue, type LazyArray, MAX_DEPTH } from './record.ts';

/** A comment, a string, a version 7 array, a key, a brace, or any other word. Commas and line breaks mean nothing. */
const TOKEN = /;[^\r\n]*|"([^"]*)"|\*\d+\s*\{([^{}]*)\}|([^\s,{}":;]+):|([{}])|([^\s,{}":;]+)/g;

export function parseAsciiFbx(bytes: Uint8Array): FbxRecord[] {
  const open: FbxRecord[] = [{ name: '', values: [], children: [] }];
  let latest: FbxRecord | undefined;
  for (const [, string, array, key, brace, word] of decodeText(bytes).matchAll(TOKEN)) {
    if (key !== undefined) {
      latest = { name: key, values: [], children: [] };
      open[open.length - 1].children.push(latest);
    } else if (brace !== undefined) {
      if (brace === '}') open.pop();
      else if (latest) open.push(latest);
      if (open.length === 0 || open.length > MAX_DEPTH) throw new KilnError("the FBX's braces do not match");
      latest = undefined;
    } else if (string !== undefined) latest?.values.push(string.replaceAll('&quot;', '"'));
    else if (array !== undefined) latest?.values.push(lazyArray(array, latest.name));
    else if (word !== undefined) latest?.values.push(wordValue(word));
  }
  if (open.length > 1) throw new KilnError('the FBX ends early');
  return open[0].children;
}

function wordValue(word: string): FbxValue {
  if (/^-?\d{16,20}$/.test(word)) return integerValue(BigInt(word));
  return Number.isNaN(Number(word)) ? word : Number(word);
}

function lazyArray(text: string, name: string): LazyArray {
  return {
    read() {
      const numbers = Float64Array.from(text.replace(/;.*|a:/g, '').match(/[^\s,]+/g) ?? [], Number);
      // These floats are written as the integers that have the same bits, except by the first version 7 exporters.
      const asBits = name === 'KeyAttrDataFloat' && !text.includes('.');
      return asBits ? new Float32Array(Int32Array.from(numbers).buffer) : numbers;
    },
  };
}
