/**
 * Costly work, keyed by its input alone. Input and output are plain data: JSON values and typed arrays.
 * A step has no context and never waits for another, so it can run on any thread or machine.
 * It must not change its input. A large array shared by many calls is hashed once, and is not copied between threads
 * if it lies in a `SharedArrayBuffer`.
 */
export interface Step<Input, Output> {
  /** Unique in the project, such as `texture.webp`. */
  name: string;
  /** The plugin's code is already in the key. Raise this when something outside it changes the result. */
  version?: number;
  /**
   * `shared` (the default) results are cached, here and in a team's cache, and may be made on other machines.
   * `local` is for work that is cheaper than a round trip, and `none` for work that is only spread over the pool.
   */
  cache?: 'shared' | 'local' | 'none';
  run(input: Input): Output | Promise<Output>;
}

/**
 * @example
 * const bake = defineStep({ name: 'level.bake', run: (input: { grid: Uint8Array }) => bakeLight(input.grid) });
 * // In a plugin with `steps: [bake]`:
 * const light = await context.step(bake, { grid });
 */
export function defineStep<Input, Output>(step: Step<Input, Output>): Step<Input, Output> {
  return step;
}
