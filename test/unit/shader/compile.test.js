import { expect, test, vi } from 'vitest';
import { KilnError } from '../../../src/base/errors.ts';
import { addDefines } from '../../../src/media/shader/defines.ts';
import { expandIncludes } from '../../../src/media/shader/includes.ts';
import { joinLines, stripComments } from '../../../src/media/shader/shader-text.ts';
import { compileGlsl } from '../../../src/media/shader/spirv.ts';
import { checkWgsl } from '../../../src/media/shader/wgsl.ts';
import { mutate, seeded } from '../../support/random.js';

const expand = (text, files = {}, language = 'glsl') =>
  expandIncludes({ path: 'main', text }, language, async (path) =>
    Object.hasOwn(files, path) ? { path, text: files[path] } : undefined,
  );
const expanded = async (...input) => joinLines(await expand(...input));
const MAIN = 'layout(location = 0) out vec4 color;\nvoid main() { color = vec4(shade()); }\n';
const SHADE = 'float shade() { return 1.0; }';

test('includes expand in place, except inside comments', async () => {
  const text = 'a\r\n  # include "x" // why\r\n/*\r\n#include "gone"\r\n*/\r\n// #include "gone"\r\n';
  expect(await expanded(text, { x: '#include <y>\nx', y: 'y' })).toBe(
    'a\ny\nx\n/*\n#include "gone"\n*/\n// #include "gone"\n',
  );
});

test('a block comment that touches a directive stays balanced', async () => {
  expect(await expanded('/* a\nb */ #include "x" /* c\nd */', { x: 'x' })).toBe('/* a\n*/\nx\n/*\nd */\n');
  const lines = addDefines(await expand('#version 450 /* a\nb */'), { N: 2 }, 'glsl');
  expect(joinLines(lines)).toMatch(/^#version 450 *\n#define N 2\n\/\*\nb \*\/\n$/);
});

test("three.js's own chunks are left for it to fill in", async () => {
  expect(await expanded('#include <fog_vertex>')).toBe('#include <fog_vertex>\n');
  await expect(expand('\n#include <fog.glsl>')).rejects.toMatchObject({ file: 'main', line: 2 });
});

test('#pragma once holds when the first inclusion is switched off', async () => {
  const lines = await expand(`#version 450\n#ifdef A\n#include "s"\n#endif\n#include "s"\n#include "s"\n${MAIN}`, {
    s: `#pragma once\n${SHADE}`,
  });
  for (const A of [true, false]) expect(() => compileGlsl(addDefines(lines, { A }, 'glsl'), 'fragment')).not.toThrow();
});

test('a cycle is an error unless it is guarded', async () => {
  await expect(expand('#include "a"', { a: '#include "b"', b: '#include "a"' })).rejects.toThrow('main → a → b → a');
  const guarded = { a: '#ifndef A\n#define A\n#include "b"\n#endif', b: '#include "a"\nb' };
  expect(await expanded('#include "a"', guarded)).toBe('#ifndef A\n#define A\nb\n#endif\n');
});

test('includes that double at each level are refused', async () => {
  const files = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [n, `#include "${n + 1}"\n`.repeat(2)]));
  await expect(expand('#include "0"', { ...files, 40: '' })).rejects.toThrow('over 200000 lines');
});

test('stripping comments keeps tokens apart and macros whole', async () => {
  const lines = await expand('// top\n#define A x\\\n  y\\\n\n  int/**/a; // end\n\n');
  expect(joinLines(stripComments(lines))).toBe('#define A x\\\n  y\\\n\nint a;\n');
});

test('glslang reports the original line, prints nothing and leaves no handlers', async () => {
  vi.resetModules();
  const fresh = await import('../../../src/media/shader/spirv.ts');
  const handlers = () => ['uncaughtException', 'unhandledRejection'].map((event) => process.listenerCount(event));
  const before = handlers();
  const printers = [vi.spyOn(console, 'log'), vi.spyOn(console, 'warn')];
  const lines = await expand(`#version 450\n#include "s"\n${MAIN}`, {
    s: '#line 90\n\nfloat shade() { return oops; }',
  });
  expect(() => fresh.compileGlsl(addDefines(lines, { A: 1 }, 'glsl'), 'fragment')).toThrow(
    expect.objectContaining({ file: 's', line: 3, message: "'oops' : undeclared identifier" }),
  );
  expect(handlers()).toEqual(before);
  for (const printer of printers) expect(printer).not.toHaveBeenCalled();
});

test.each([
  ['syntax', 'fn f() {\n  let a = ;\n}', /expected expression/],
  ['type', 'fn f(a: f32, b: vec2u) -> f32 {\n  return a * b;\n}', /Multiply/],
])('a WGSL %s error gives the original line', async (_, lib, message) => {
  const lines = await expand('const a = 1;\n\n\n#include "lib"\n#include "lib"', { lib }, 'wgsl');
  await expect(checkWgsl(lines)).rejects.toMatchObject({
    file: 'lib',
    line: 2,
    message: expect.stringMatching(message),
  });
});

test('damaged shaders compile or give a named error, and the compiler survives them', async () => {
  const random = seeded(4);
  const good = `#version 450\n/* c */\n#if 1\n#include "s"\n#endif\n${MAIN}`;
  const compile = async (text) => compileGlsl(await expand(text, { s: `#pragma once\n${SHADE}` }), 'fragment');
  const first = await compile(good);
  for (let round = 0; round < 40; round++) {
    await compile(mutate(good, random).toString()).catch((error) => expect(error).toBeInstanceOf(KilnError));
  }
  expect(await compile(good)).toEqual(first);
});

test('includes that multiply long lines, or only the reading of a guarded file, are refused', async () => {
  await expect(expand('#include "x"\n'.repeat(5000), { x: 'x'.repeat(1e6) })).rejects.toThrow('20000000 characters');
  const guarded = `#ifndef X\n#define X\n${'#include "x"\n'.repeat(20_000)}#endif`;
  await expect(expand('#include "x"', { x: guarded })).rejects.toThrow('over 200000 lines');
});

test('macros that double without end are stopped, and the next shader still compiles', async () => {
  const doubling = Array.from({ length: 40 }, (_, level) => `#define M${level + 1} M${level} M${level}`);
  const lines = await expand(['#version 450', '#define M0', ...doubling, 'M40', SHADE, MAIN].join('\n'));
  expect(() => compileGlsl(lines, 'fragment')).toThrow(/still compiling after 10 s/);
  const spirv = compileGlsl(await expand(`#version 450\n${SHADE}\n${MAIN}`), 'fragment');
  expect([...spirv.subarray(0, 4)]).toEqual([3, 2, 35, 7]);
});
