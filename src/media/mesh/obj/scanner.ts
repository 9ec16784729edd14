import { KilnError, messageOf } from '../../../base/errors.ts';
import { decodeText } from '../../../base/text.ts';

const code = (character: string) => character.charCodeAt(0);
const [LINE_FEED, RETURN, SPACE, HASH, BACKSLASH, MINUS, DOT, ZERO, SLASH] = [...'\n\r #\\-.0/'].map(code);
const POWERS_OF_TEN = Array.from({ length: 19 }, (_, power) => Number(`1e${power}`));

/** Reads the statements of an OBJ or MTL from its bytes. Only names are decoded, so a comment may hold anything. */
export class Scanner {
  #at: number;
  #line = 1;
  readonly #bytes: Uint8Array;
  readonly #file?: string;

  constructor(bytes: Uint8Array, file?: string) {
    this.#bytes = bytes;
    this.#file = file;
    this.#at = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
    if (bytes.includes(0)) throw new KilnError('the file is not UTF-8 text; save it as UTF-8', { file });
  }

  fail(message: string): never {
    throw new KilnError(message, { file: this.#file, line: this.#line });
  }

  /** Moves to the next statement and returns its keyword in lower case, or nothing at the end of the file. */
  keyword(): string | undefined {
    while (!this.more()) {
      if (this.#at >= this.#bytes.length) return undefined;
      this.skipRest();
      this.#passLineBreak();
    }
    let word = '';
    while (this.#bytes[this.#at] > SPACE && word.length < 32) word += String.fromCharCode(this.#bytes[this.#at++]);
    if (word === 'v' || word === 'f') return word;
    // Unknown statements are passed over, and a vertex that was passed over would renumber all the later ones.
    if (/[\x80-\xff]/.test(word))
      this.fail('the keyword holds a character that is not ASCII, such as a no-break space');
    return word.toLowerCase();
  }

  /** Skips blanks, and says whether the statement has another field. */
  more(): boolean {
    for (; this.#at < this.#bytes.length; this.#at++) {
      const byte = this.#bytes[this.#at];
      if (byte === BACKSLASH && this.#isLineBreak(this.#at + 1)) {
        this.#at++;
        this.#passLineBreak();
        this.#at--;
      } else if (byte > SPACE) return byte !== HASH;
      else if (byte === LINE_FEED || byte === RETURN) break;
    }
    return false;
  }

  skipRest(): void {
    while (this.#at < this.#bytes.length && !this.#isLineBreak(this.#at)) this.#at++;
  }

  /** The rest of the line, which may hold spaces and `#`. */
  text(): string {
    this.more();
    const start = this.#at;
    this.skipRest();
    try {
      return decodeText(this.#bytes.subarray(start, this.#at)).trim();
    } catch (error) {
      return this.fail(messageOf(error));
    }
  }

  number(): number {
    if (!this.more()) this.fail('a number is missing');
    const bytes = this.#bytes;
    const start = this.#at;
    const first = bytes[start] === MINUS ? start + 1 : start;
    let at = first;
    let digits = 0;
    let dot = -1;
    for (; at < bytes.length; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >= 0 && digit <= 9) digits = digits * 10 + digit;
      else if (bytes[at] === DOT && dot < 0) dot = at;
      else break;
    }
    this.#at = at;
    const isPlain = at - first > (dot < 0 ? 0 : 1) && at - first < POWERS_OF_TEN.length && this.#endsField(at);
    if (isPlain) return (first > start ? -digits : digits) / POWERS_OF_TEN[dot < 0 ? 0 : at - dot - 1];
    while (!this.#endsField(this.#at)) this.#at++;
    const word = new TextDecoder().decode(bytes.subarray(start, this.#at));
    const value = word === '' ? Number.NaN : Number(word);
    return Number.isFinite(Math.fround(value)) ? value : this.fail(`"${word.slice(0, 40)}" is not a number`);
  }

  /** Passes the slash between the parts of a face's corner, and says whether a number follows it. */
  afterSlash(): boolean {
    if (this.#bytes[this.#at] !== SLASH) return false;
    return !this.#endsField(++this.#at);
  }

  #endsField(at: number): boolean {
    const byte = this.#bytes[at];
    return at >= this.#bytes.length || byte <= SPACE || byte === SLASH || byte === HASH || byte === BACKSLASH;
  }

  #isLineBreak(at: number): boolean {
    return this.#bytes[at] === LINE_FEED || this.#bytes[at] === RETURN;
  }

  #passLineBreak(): void {
    this.#at += this.#bytes[this.#at] === RETURN && this.#bytes[this.#at + 1] === LINE_FEED ? 2 : 1;
    this.#line++;
  }
}
