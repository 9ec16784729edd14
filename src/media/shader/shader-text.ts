import { KilnError } from '../../base/errors.ts';

/** A line of a shader, and where its author wrote it. */
export interface ShaderLine {
  text: string;
  /** The same line without its comments. */
  code: string;
  file: string;
  line: number;
}

export type Language = 'glsl' | 'wgsl';

/** Splits a source into lines. Block comments nest in WGSL, and do not in GLSL. */
export function readLines(source: string, file: string, language: Language): ShaderLine[] {
  let depth = 0;
  return source
    .replace(/(\r\n|\r|\n)$/, '')
    .split(/\r\n|\r|\n/)
    .map((text, index) => {
      if (depth === 0 && !text.includes('/')) return { text, code: text, file, line: index + 1 };
      let code = '';
      for (let at = 0; at < text.length; at++) {
        if (depth === 0 && text.startsWith('//', at)) break;
        if (text.startsWith('/*', at) && (depth === 0 || language === 'wgsl')) {
          if (depth++ === 0) code += ' ';
          at++;
        } else if (depth > 0 && text.startsWith('*/', at)) {
          depth--;
          at++;
        } else if (depth === 0) code += text[at];
      }
      return { text, code, file, line: index + 1 };
    });
}

/** A line that Kiln adds. Errors in it are reported at `near`. */
export function generatedLine(text: string, near: ShaderLine): ShaderLine {
  return { ...near, text, code: text };
}

export function joinLines(lines: readonly ShaderLine[]): string {
  return lines.map(({ text }) => `${text}\n`).join('');
}

/** Drops comments, indentation and empty lines. */
export function stripComments(lines: readonly ShaderLine[]): ShaderLine[] {
  // After a backslash, the next line's blanks separate tokens, and an empty line ends the macro.
  const continues = (index: number) => index > 0 && lines[index - 1].code.endsWith('\\');
  return lines.flatMap((line, index) => {
    const code = continues(index) ? line.code : line.code.trim();
    return code || continues(index) ? [generatedLine(code, line)] : [];
  });
}

/** A compiler's complaint about line `number` of the joined text, placed in the file that the line came from. */
export function errorAt(lines: readonly ShaderLine[], number: number | undefined, message: string): KilnError {
  const origin = number === undefined ? undefined : lines[Math.min(number, lines.length) - 1];
  return new KilnError(message, { file: origin?.file, line: origin?.line });
}
