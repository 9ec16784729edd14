import { generatedLine, type Language, type ShaderLine } from './shader-text.ts';

export type Defines = Record<string, string | number | boolean>;

/** In GLSL, `true` is 1 and `false` leaves the name undefined, which suits both `#if` and `#ifdef`. WGSL gets constants. */
export function addDefines(lines: readonly ShaderLine[], defines: Defines, language: Language): ShaderLine[] {
  const entries = Object.entries(defines);
  const start = lines[0];
  if (!start) return [];
  // WGSL's directives must come first, and its declarations may come in any order.
  if (language === 'wgsl') {
    return [...lines, ...entries.map(([name, value]) => generatedLine(`const ${name} = ${value};`, start))];
  }
  const macros = entries
    .filter(([, value]) => value !== false)
    .map(([name, value]) => generatedLine(`#define ${name} ${value === true ? 1 : value}`, start));
  const version = lines.findIndex(({ code }) => /^\s*#\s*version\b/.test(code));
  if (version < 0 || macros.length === 0) return [...macros, ...lines];
  // A block comment that opens on the #version line would swallow the macros, so it is reopened after them.
  const { text, code } = lines[version];
  const opensComment = text.lastIndexOf('/*') > text.lastIndexOf('*/') && !text.includes('//');
  if (!opensComment) return lines.toSpliced(version + 1, 0, ...macros);
  const reopened = { ...lines[version], text: '/*', code: '' };
  return lines.toSpliced(version, 1, generatedLine(code, lines[version]), ...macros, reopened);
}
