import { messageOf } from '../../base/errors.ts';
import { errorAt, joinLines, type ShaderLine } from './shader-text.ts';

/** Throws if the shader has a syntax or type error, naming the file and line that the author wrote. */
export async function checkWgsl(lines: readonly ShaderLine[]): Promise<void> {
  const naga = await import('naga-wasm');
  try {
    const module = naga.parseWgsl(joinLines(lines));
    try {
      naga.validate(module).free();
    } finally {
      module.free();
    }
  } catch (error) {
    if (!(error instanceof naga.NagaError)) throw errorAt(lines, undefined, `naga failed: ${messageOf(error)}`);
    // The report quotes the lines at fault, the enclosing function first, and ends with notes on the cause.
    const quoted = [...error.formatted.matchAll(/^ *(\d+) [│|]/gm)].map(([, line]) => Number(line));
    const marked = [...error.formatted.matchAll(/^ *(\d+) [│|].*\n *[│|][ │|]*\^/gm)].map(([, line]) => Number(line));
    const notes = [...error.formatted.matchAll(/^ *= (.*)/gm)].map(([, note]) => note);
    throw errorAt(lines, marked.at(-1) ?? quoted[0], [error.message, ...notes].join(': '));
  }
}
