import { copyFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { AWKWARD_NAME, copyExample, writeWheel } from '../../support/packaging.js';
import { temporaryFolder } from '../../support/project.js';
import { findTool, runTool } from '../../support/system.js';

const EXTENSION = `#include <Python.h>
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "fast"};
PyMODINIT_FUNC PyInit_fast(void) {
  PyObject *module = PyModule_Create(&definition);
  PyModule_AddStringConstant(module, "word", "native");
  return module;
}`;

async function pythonGame(dependencies) {
  const python = join(dirname(findTool('pyinstaller')), 'python3');
  const game = copyExample('python', {
    name: AWKWARD_NAME,
    python,
    dependencies,
    wheels_dir: 'wheels',
    extensions: ['native/fast.c'],
  });
  await writeWheel(game.path('wheels'), 'greeting', '1.0', 'word = "wheel"');
  game.write({
    'native/fast.c': EXTENSION,
    'main.py': `${game.read('main.py')}\nimport fast, greeting\nprint(fast.word, greeting.word)`,
  });
  return game;
}

test('the Python example runs with an empty environment, a wheel and a native extension', async () => {
  const game = await pythonGame(['greeting']);
  const beside = game.package('linux');
  const output = runTool(beside.product, [], { cwd: '/', env: {} });
  expect(output.split('\n').slice(0, 2)).toEqual([`${AWKWARD_NAME} 1.0.0`, '1. The lantern is lit.']);
  expect(output).toMatch(/flame\.tga is a 28x32 PNG\nnative wheel\n$/);

  game.write({ 'assets/story.json': '{ "scenes": ["Dawn."] }' });
  expect(game.package('linux').stderr).toMatch(/venv: skipped.*extensions: skipped.*compile: skipped/s);
  expect(runTool(beside.product, [], { env: {} })).toContain('1. Dawn.');

  const alone = join(temporaryFolder(), 'game');
  copyFileSync(game.package('linux', '--embedded').product, alone);
  expect(runTool(alone, [], { env: {} })).toContain('1. Dawn.');
});

test('another system, or a dependency with no wheel, is refused before cooking', async () => {
  const game = await pythonGame(['absent']);
  expect(game.tryPackage('windows').stderr).toContain('PyInstaller only builds for the system it runs on');
  expect(game.tryPackage('linux').stderr).toContain('No matching distribution found for absent');
  expect(game.exists('build')).toBe(false);
});
