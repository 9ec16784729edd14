/** A typed array that is filled by appending. */
export class GrowingArray<Values extends Float32Array | Uint32Array> {
  length = 0;
  #values: Values;
  readonly #Type: new (
    length: number,
  ) => Values;

  constructor(Type: new (length: number) => Values) {
    this.#Type = Type;
    this.#values = new Type(16);
  }

  push(value: number): void {
    if (this.length === this.#values.length) {
      const grown = new this.#Type(this.length * 2);
      grown.set(this.#values);
      this.#values = grown;
    }
    this.#values[this.length++] = value;
  }

  finish(): Values {
    return this.#values.subarray(0, this.length) as Values;
  }
}
