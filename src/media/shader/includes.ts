import { KilnError } from '../../base/errors.ts';
import { generatedLine, type Language, readLines, type ShaderLine } from './shader-text.ts';

export interface ShaderFile {
  path: string;
  text: string;
}

/** Finds the file that `from` includes as `name`. */
export type FindInclude = (name: string, from: string) => Promise<ShaderFile | undefined>;

const MAX_DEPTH = 64;
const MAX_LINES = 200_000;
const MAX_CHARACTERS = 20_000_000;

const INCLUDE = /^\s*#\s*include\b\s*(?:"([^"]+)"|<([^>]+)>)?/;
const ONCE = /^\s*#\s*pragma\s+once\b/;
/** Once includes are expanded nothing needs this, and drivers that lack it refuse the shader. */
const INCLUDE_EXTENSION = /^\s*#\s*extension\s+GL_(GOOGLE_include_directive|ARB_shading_language_include)\b/;
/** three.js fills in `#include <fog_vertex>` itself when the game runs. */
const ENGINE_CHUNK = /^\w+$/;

const hasGuard = (lines: ShaderLine[]) => /^\s*#\s*ifndef\b/.test(lines.find(({ code }) => code.trim())?.code ?? '');

/** What stays of a directive's line: the ends of block comments that reach onto other lines. */
function commentEnds(line: ShaderLine): { closing: ShaderLine[]; opening: ShaderLine[] } {
  const mark = (present: boolean, text: string) => (present ? [{ ...line, text, code: '' }] : []);
  const rest = line.text.replace(/\/\*.*?(\*\/|$)|\/\/.*/g, (comment, end) => (end === '' ? comment.slice(0, 2) : ''));
  return { closing: mark(rest.includes('*/'), '*/'), opening: mark(rest.endsWith('/*'), '/*') };
}

/**
 * Replaces each `#include` with the file it names. Conditions are not evaluated, so the result suits any defines.
 * WGSL has no preprocessor to guard with, so there every file is included once.
 *
 * @example
 * const lines = await expandIncludes({ path: 'lit.frag', text }, 'glsl', async (name) => files.get(name));
 */
export async function expandIncludes(root: ShaderFile, language: Language, find: FindInclude): Promise<ShaderLine[]> {
  const output: ShaderLine[] = [];
  /** `#pragma once` files that every later line is sure to have seen. */
  const settled = new Set<string>();
  /** `#pragma once` files first met under a condition, and the macros that guard them. */
  const guards = new Map<string, string>();
  let conditions = 0;
  let linesRead = 0;
  let charactersRead = 0;

  /** A file counts each time that it is read, whether or not it is then expanded. */
  function read({ text, path }: ShaderFile): ShaderLine[] {
    charactersRead += text.length;
    if (charactersRead > MAX_CHARACTERS) {
      throw new KilnError(`the shader has over ${MAX_CHARACTERS} characters with its includes`);
    }
    const lines = readLines(text, path, language);
    linesRead += lines.length;
    if (linesRead > MAX_LINES) throw new KilnError(`the shader has over ${MAX_LINES} lines with its includes`);
    return lines;
  }

  async function include(line: ShaderLine, [, quoted, angled]: RegExpExecArray, chain: string[]): Promise<void> {
    const name = quoted ?? angled;
    if (!name) throw new KilnError('#include needs a file name in quotes', line);
    const file = await find(name, line.file);
    if (!file && angled && ENGINE_CHUNK.test(angled)) return void output.push(generatedLine(line.code, line));
    if (!file) throw new KilnError(`include "${name}" not found`, line);
    if (settled.has(file.path)) return;
    if (chain.length >= MAX_DEPTH) throw new KilnError(`includes nest more than ${MAX_DEPTH} deep`, line);
    const lines = read(file);
    if (!chain.includes(file.path)) return expand(lines, [...chain, file.path]);
    if (!guards.has(file.path) && !hasGuard(lines)) {
      throw new KilnError(`includes form a cycle: ${[...chain, file.path].join(' → ')}`, line);
    }
  }

  async function expand(lines: ShaderLine[], chain: string[]): Promise<void> {
    const [first] = lines;
    if (language === 'wgsl' || lines.some(({ code }) => ONCE.test(code))) {
      if (conditions > 0 && !guards.has(first.file)) guards.set(first.file, `KILN_ONCE_${guards.size}`);
      if (conditions === 0) settled.add(first.file);
    }
    const guard = guards.get(first.file);
    if (guard) output.push(generatedLine(`#ifndef ${guard}`, first), generatedLine(`#define ${guard}`, first));
    for (const line of lines) {
      const directive = INCLUDE.exec(line.code);
      if (directive || ONCE.test(line.code) || INCLUDE_EXTENSION.test(line.code)) {
        const { closing, opening } = commentEnds(line);
        output.push(...closing);
        if (directive) await include(line, directive, chain);
        output.push(...opening);
        continue;
      }
      if (/^\s*#\s*if/.test(line.code)) conditions++;
      else if (/^\s*#\s*endif/.test(line.code)) conditions--;
      output.push(line);
    }
    if (guard) output.push(generatedLine('#endif', first));
  }

  await expand(read(root), [root.path]);
  return output;
}
