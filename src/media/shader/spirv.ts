import { createRequire } from 'node:module';
import { createContext, runInContext } from 'node:vm';
import { bytesOf } from '../../base/bytes.ts';
import { codeOf, KilnError, messageOf } from '../../base/errors.ts';
import { once } from '../../base/once.ts';
import type { Stage } from './glsl.ts';
import { errorAt, type ShaderLine } from './shader-text.ts';

export type SpirvVersion = '1.0' | '1.1' | '1.2' | '1.3' | '1.4' | '1.5';

interface Glslang {
  compileGLSL(source: string, stage: Stage, debug: boolean, version: SpirvVersion): Uint32Array;
}

const STAGES: Stage[] = ['vertex', 'fragment', 'compute'];
/** glslang copies the source onto its stack of 5 MB, at four bytes a character. */
const MAX_CHARACTERS = 1_000_000;
/** A large shader takes under a second. A few macros that each double the last would take years. */
const MAX_SECONDS = 10;
const PROCESS_EVENTS = ['uncaughtException', 'unhandledRejection'];

/** Only code that is run in one can be given a time limit. */
const sandbox = once(() => createContext());
let glslang: Glslang | undefined;
const printed: string[] = [];

/** Starting glslang adds handlers that would end the host process on anybody's error. They are removed at once. */
function startGlslang(): Glslang {
  const host: NodeJS.EventEmitter = process;
  const before = new Set(PROCESS_EVENTS.flatMap((event) => host.listeners(event)));
  const print = (line: string) => printed.push(line);
  try {
    return createRequire(import.meta.url)('@webgpu/glslang')({ print, printErr: print });
  } finally {
    for (const event of PROCESS_EVENTS) {
      for (const added of host.listeners(event)) if (!before.has(added)) host.off(event, added as () => void);
    }
  }
}

/**
 * Compiles Vulkan-style GLSL. An error names the file and line that the author wrote.
 *
 * @example
 * const spirv = compileGlsl(await expandIncludes(file, 'glsl', find), 'fragment');
 */
export function compileGlsl(lines: readonly ShaderLine[], stage: Stage, version: SpirvVersion = '1.0'): Uint8Array {
  if (!STAGES.includes(stage)) {
    throw new KilnError(`Kiln cannot compile a ${stage} shader to SPIR-V; run glslc on it with the command plugin`);
  }
  // A #line directive would shift the numbers in glslang's messages.
  const source = lines.map(({ code }) => (/^\s*#\s*line\b/.test(code) ? '\n' : `${code}\n`)).join('');
  if (source.length > MAX_CHARACTERS) throw new KilnError(`the shader has over ${MAX_CHARACTERS} characters of code`);
  glslang ??= startGlslang();
  const compile = glslang.compileGLSL.bind(glslang, source, stage, false, version);
  printed.length = 0;
  try {
    return bytesOf(runInContext('compile()', Object.assign(sandbox(), { compile }), { timeout: MAX_SECONDS * 1000 }));
  } catch (error) {
    if (codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT') {
      glslang = undefined;
      throw new KilnError(
        `the shader was still compiling after ${MAX_SECONDS} s; look for macros that expand without end`,
      );
    }
    const report = printed.find((line) => line.startsWith('ERROR: '));
    // Without a report it crashed, and its memory cannot be trusted.
    if (!report) glslang = undefined;
    const [, line, message] = /^ERROR: (?:\d+:(\d+): )?(?:'' : +)?(.*)/.exec(report ?? '') ?? [];
    throw errorAt(lines, line ? Number(line) : undefined, message?.trim() ?? `glslang failed: ${messageOf(error)}`);
  }
}
