/**
 * A build is over in a second or so, and its threads already fill the cores. By default, Node 20 spends a third of
 * that time optimising code that will hardly run again. This makes it wait for code that is truly hot, and inline less.
 * The flags are for the whole process, so only the CLI sets them. Later versions of V8 have another tier in between.
 */
export function tuneV8(): void {
  if (!process.versions.v8.startsWith('11.')) return;
  process
    .getBuiltinModule('node:v8')
    .setFlagsFromString('--interrupt-budget=1000000 --max-inlined-bytecode-size-cumulative=200');
}
