/** Runs `create` on first use and keeps its value. Codecs load through this, so that idle ones cost nothing. */
export function once<T>(create: () => T): () => T {
  let made: { value: T } | undefined;
  return () => {
    made ??= { value: create() };
    return made.value;
  };
}
