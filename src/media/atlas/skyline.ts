/** The upper outline of the rectangles placed on a page so far. Each new one goes to the lowest gap that takes it. */
export class Skyline {
  /** Run `i` covers x from `#starts[i]` to `#starts[i + 1]`. The last start is the page's width. */
  readonly #starts: number[];
  readonly #levels = [0];
  readonly #width: number;
  readonly #height: number;

  constructor(width: number, height: number) {
    this.#starts = [0, width];
    this.#width = width;
    this.#height = height;
  }

  /** Where the rectangle went, or nothing if there is no room. */
  place(width: number, height: number): { x: number; y: number } | undefined {
    const starts = this.#starts;
    const levels = this.#levels;
    let best = -1;
    let bestY = this.#height - height + 1;
    for (let run = 0; starts[run] + width <= this.#width; run++) {
      const right = starts[run] + width;
      let y = levels[run];
      for (let next = run + 1; y < bestY && starts[next] < right; next++) y = Math.max(y, levels[next]);
      if (y < bestY) {
        best = run;
        bestY = y;
      }
    }
    if (best < 0) return undefined;
    const x = starts[best];
    this.#raise(best, x + width, bestY + height);
    return { x, y: bestY };
  }

  #raise(run: number, right: number, level: number): void {
    const starts = this.#starts;
    const levels = this.#levels;
    let covered = 0;
    while (run + covered < levels.length && starts[run + covered + 1] <= right) covered++;
    const left = starts[run];
    starts[run + covered] = right;
    const joinsPrevious = run > 0 && levels[run - 1] === level;
    starts.splice(run, covered, ...(joinsPrevious ? [] : [left]));
    levels.splice(run, covered, ...(joinsPrevious ? [] : [level]));
  }
}
