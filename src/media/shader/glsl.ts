import type { ShaderLine } from './shader-text.ts';

export type Stage = 'vertex' | 'fragment' | 'compute' | 'geometry' | 'tesscontrol' | 'tesseval';

export const STAGE_EXTENSIONS: Record<string, Stage> = {
  '.vert': 'vertex',
  '.vs': 'vertex',
  '.vsh': 'vertex',
  '.frag': 'fragment',
  '.fs': 'fragment',
  '.fsh': 'fragment',
  '.comp': 'compute',
  '.geom': 'geometry',
  '.tesc': 'tesscontrol',
  '.tese': 'tesseval',
};

/** The stage that `#pragma shader_stage(…)` gives, or else a name such as `sky.frag` or `sky.frag.glsl`. */
export function stageOf(name: string, lines: readonly ShaderLine[]): Stage | undefined {
  const declared = lines.map(({ code }) => /^\s*#\s*pragma\s+shader_stage\s*\(\s*(\w+)/.exec(code)?.[1]).find(Boolean);
  const extension = /(\.\w+?)(\.glsl)?$/.exec(name.toLowerCase())?.[1] ?? '';
  return Object.values(STAGE_EXTENSIONS).find((stage) => stage === declared) ?? STAGE_EXTENSIONS[extension];
}

/** Whether the shader is in one of the dialects of WebGL and older OpenGL, which have no SPIR-V form. */
export function isWebGlStyle(lines: readonly ShaderLine[]): boolean {
  const version = Number(lines.map(({ code }) => /^\s*#\s*version\s+(\d+)/.exec(code)?.[1]).find(Boolean) ?? 100);
  return version < 140 || version === 300;
}
