import { expect, test } from 'vitest';
import { createProject } from '../../support/project.js';

const SPIRV = '[shader]\noutput_format = "spirv"\n';
const VULKAN =
  '#version 450\n#include "lib/a.glsl"\nlayout(location = 0) out vec4 c;\nvoid main() { c = vec4(b()); }\n';

test('editing an include two levels down rebuilds what uses it, and nothing else', () => {
  const project = createProject({
    'assets/sky.frag': '#include "lib/a.glsl"\nvoid main() {}\n',
    'assets/other.frag': 'void main() {}\n',
    'assets/lib/a.glsl': '\ufeff#include "..\\Lib\\B.inc"\r\n',
    'assets/lib/b.inc': 'float b;\n',
  });
  project.build();
  expect(project.outputs()).toEqual(['other.frag', 'sky.frag']);
  project.write({ 'assets/lib/b.inc': 'int b;\n' });
  expect(project.build()).toMatchObject({ cooked: 1, unchanged: 1 });
  expect(project.output('sky.frag').toString()).toBe('int b;\nvoid main() {}\n');
});

test('an error in an include gives its file and line, and the shader that includes it', () => {
  const project = createProject({
    'kiln.toml': SPIRV,
    'assets/sky.frag': VULKAN,
    'assets/lib/a.glsl': '\nfloat b() { return oops; }',
  });
  expect(project.tryBuild()).toMatchObject({
    status: 1,
    diagnostics: [{ file: 'lib/a.glsl', line: 2, message: expect.stringMatching(/oops.*included by sky.frag/) }],
  });
  project.write({ 'assets/lib/a.glsl': 'float b() { return 1.0; }' });
  project.build();
  expect(project.output('sky.spv').readUInt32LE(0)).toBe(0x07230203);
});

test('a missing include fails by name until it appears in an include folder', () => {
  const project = createProject({
    'kiln.toml': '[shader]\ninclude_dirs = ["shared"]',
    'assets/fx/sky.frag': '\n#include <noise.glsl>\n#include "../near.glsl"',
    'assets/near.glsl': 'near',
  });
  expect(project.tryBuild().diagnostics).toMatchObject([{ file: 'fx/sky.frag', line: 2 }]);
  project.write({ 'assets/shared/noise.glsl': 'noise' });
  project.build();
  expect(project.outputs()).toEqual(['fx/sky.frag']);
  expect(project.output('fx/sky.frag').toString()).toBe('\nnoise\nnear\n');
});

test('WebGL shaders stay source under SPIR-V, with defines after #version and a file per variant', () => {
  const project = createProject({
    'kiln.toml': `${SPIRV}defines = { N = 4, FOG = true }\nvariants = { low = { N = 1, FOG = false } }`,
    'assets/sky.frag': '#version 300 es\n// Clouds\nvoid main() {}\n',
    'assets/sky.vert': 'void main() {}\n',
  });
  project.build('--preset', 'web');
  expect(project.manifest().assets['sky.frag'].files).toEqual(['sky.frag', 'sky.low.frag']);
  expect(project.output('sky.frag').toString()).toBe('#version 300 es\n#define N 4\n#define FOG 1\nvoid main() {}\n');
  expect(project.output('sky.low.vert').toString()).toBe('#define N 1\nvoid main() {}\n');
});

test('a whole shader still ships when another includes it', () => {
  const project = createProject({ 'assets/a.vert': 'void main() {}', 'assets/b.vert': '#define B\n#include "a.vert"' });
  project.build();
  expect(project.outputs()).toEqual(['a.vert', 'b.vert']);
});

test('WGSL is checked with its includes and constants', () => {
  const project = createProject({
    'assets/a.wgsl': '#include "b.wgsl"\n@compute @workgroup_size(SIZE) fn main() { b(); }',
    'assets/b.wgsl': 'fn b() {}',
  });
  expect(project.tryBuild()).toMatchObject({ status: 1, diagnostics: [{ file: 'a.wgsl', line: 2 }] });
  project.write({ 'assets/a.wgsl.import.toml': 'defines = { SIZE = 8 }' });
  project.build();
  expect(project.output('a.wgsl').toString()).toMatch(/^fn b\(\) {}\n.*\nconst SIZE = 8;\n$/);
});
