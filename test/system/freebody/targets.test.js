import { chmodSync, cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { openPage, serveFolder } from '../../support/browser.js';
import { createFreebody, MAIN, PROJECT } from '../../support/freebody.js';
import { AWKWARD_NAME, snapshot, writeWheel } from '../../support/packaging.js';
import { listFiles, REPOSITORY, temporaryFolder } from '../../support/project.js';
import { findTool, runTool, SYSTEM_PYTHON } from '../../support/system.js';

const AWKWARD_PROJECT = PROJECT.replace('"My Game"', () => JSON.stringify(AWKWARD_NAME));
const played = (dev) => ({ dev, story: true, level: 7 });

/** Stands in for the engine's script compiler: it builds the scripts, as they are, into one module. */
const SCRIPT_COMPILER = `import os, subprocess, sysconfig
def compile_cpp_scripts(code, python, force):
    import pybind11
    output = os.path.join(code, "cpp_scripts")
    os.makedirs(output)
    with open(os.path.join(output, "fast.py"), "w") as shim:
        shim.write("from _fbcpp import word")
    module = os.path.join(output, "_fbcpp" + sysconfig.get_config_var("EXT_SUFFIX"))
    command = ["cc", "-xc", "-shared", "-fPIC", "-I" + sysconfig.get_paths()["include"], os.path.join(code, "fast.cpp")]
    return "failed" if subprocess.call([*command, "-o", module]) else "ok"
`;

const SCRIPT = `#include <Python.h>
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_fbcpp"};
PyMODINIT_FUNC PyInit__fbcpp(void) {
  PyObject *module = PyModule_Create(&definition);
  PyModule_AddStringConstant(module, "word", "compiled");
  return module;
}`;

const BUILDOZER = `#!/bin/sh
echo "$*" >> "$CALLS"
mkdir -p bin && cp buildozer.spec bin/game-0.1-release-unsigned.apk
`;

const BINDER = `import os
def compile_cpp_scripts(code, python, platform_name, force, generate_only):
    os.makedirs(code + "/cpp_scripts")
    open(code + "/cpp_scripts/setup.py", "w").close()
`;

const READ_SPEC = `import configparser, json, sys
spec = configparser.ConfigParser()
spec.read(sys.argv[1], "utf-8")
print(json.dumps(dict(spec["app"])))`;

test('a release runs alone, with the wheels, checkouts, native files and C++ scripts', async () => {
  const python = join(dirname(findTool('pyinstaller')), 'python3');
  const game = createFreebody(
    {
      'fbproject.toml': PROJECT.replace('[""]', '["", "own"]'),
      'start.py': `${MAIN}\nimport own, everywhere, penguin, fast\nprint(fast.word, open(fb.__path__[0] + "/lib/native.txt").read())`,
      'code/fast.cpp': SCRIPT,
      'deps/Engine/FreeBodyEngine/cli/cpp/compile.py': SCRIPT_COMPILER,
    },
    `[package]\npython = ${JSON.stringify(python)}\nwheels_dir = "wheels"`,
  );
  for (const name of ['own', 'everywhere', 'penguin', 'pybind11'])
    await writeWheel(game.path('wheels'), name, '1.0', '');
  const sources = () => ['deps', 'code', 'assets'].map((folder) => snapshot(game.path(folder)));
  const before = sources();
  const { product } = game.package('linux');
  expect(product).toBe(game.path('dist/My Game'));
  const [report, native] = runTool(product, [], { cwd: '/', env: {} }).split('\n');
  expect(JSON.parse(report)).toMatchObject(played(false));
  expect(native).toBe('compiled native');
  expect(sources()).toEqual(before);

  game.write({ 'assets/story.txt': 'The end' });
  expect(game.package('linux').stderr).toContain('compile: skipped');
  game.write({ 'code/fast.cpp': 'broken' });
  expect(game.tryPackage('linux')).toMatchObject({ status: 1, stderr: expect.stringContaining('did not compile') });
  expect(game.exists('dist/My Game')).toBe(true);
}, 180_000);

test('kiln run starts the game from its sources', () => {
  const game = createFreebody({ 'fbproject.toml': AWKWARD_PROJECT }, `[package]\npython = "${SYSTEM_PYTHON}"`);
  const { stdout, stderr } = game.kiln('run');
  expect(JSON.parse(stdout), stderr).toMatchObject(played(true));
});

test("the engine is found through the project's Python environment", () => {
  const game = createFreebody();
  game.remove('kiln.toml');
  runTool(SYSTEM_PYTHON, ['-m', 'venv', '--without-pip', game.path('.venv')]);
  const describe = 'import sysconfig; print(sysconfig.get_paths()["purelib"])';
  const packages = runTool(game.path('.venv/bin/python'), ['-c', describe]).trim();
  cpSync(game.path('deps/Engine'), packages, { recursive: true });
  game.build();
  expect(game.outputs()).toContain('engine/shader/line.vert');
});

test.each([true, false])('the Android project starts from bytecode alone (dev: %s)', (dev) => {
  const game = createFreebody({
    'fbproject.toml': AWKWARD_PROJECT,
    'assets/a.lvl': '',
    'tools/buildozer': BUILDOZER,
    'deps/Engine/FreeBodyEngine/ui/native/node.hpp': '',
    'deps/Engine/FreeBodyEngine/cli/cpp/compile.py': BINDER,
  });
  chmodSync(game.path('tools/buildozer'), 0o755);
  Object.assign(game.env, { PATH: `${game.path('tools')}:${process.env.PATH}`, CALLS: game.path('calls') });
  const { status, stderr } = game.kiln(dev ? 'run' : 'package', '--android');
  expect(status, stderr).toBe(0);
  expect(game.read('calls').toString()).toBe(dev ? 'android debug deploy run\n' : 'android release\n');

  const folder = game.path(dev ? 'dev/android' : 'dist/android');
  const files = listFiles(folder);
  expect(files).toContain('FreeBodyEngine/ui/native/cpp_scripts/setup.py');
  expect(files).toContain('p4a-recipes/ffmpeg/__init__.py');
  expect(files.filter((path) => /^assets\/engine|\/(lib|build)\//.test(path))).toEqual([]);
  expect(files.some((path) => path.endsWith('.apk'))).toBe(true);
  const spec = JSON.parse(runTool(SYSTEM_PYTHON, ['-c', READ_SPEC, join(folder, 'buildozer.spec')]));
  expect(spec).toMatchObject({
    title: AWKWARD_NAME,
    'package.name': expect.stringMatching(/^zo__s__big_\w+$/),
    'package.domain': 'dev.freebody',
    requirements: 'python3,pysdl2,numpy',
    'source.include_exts': dev ? 'hpp,lvl,py,toml,txt,vert' : 'hpp,pak,py,toml,vert',
  });

  const phone = temporaryFolder();
  runTool(SYSTEM_PYTHON, ['-m', 'compileall', '-b', '-q', folder]);
  cpSync(folder, phone, { recursive: true, filter: (path) => !path.endsWith('.py') });
  expect(JSON.parse(runTool(SYSTEM_PYTHON, [join(phone, 'main.pyc')], { cwd: '/' }))).toMatchObject(played(dev));
});

async function playInBrowser(page, url) {
  const report = page.waitForEvent('console', { predicate: (line) => line.text().startsWith('{'), timeout: 90_000 });
  await page.goto(url);
  const result = JSON.parse((await report).text());
  expect(await page.locator('canvas#fb-canvas').count()).toBe(1);
  expect(await page.title()).toBe(AWKWARD_NAME);
  return result;
}

test('a web release with Pyodide bundled reads its packs', async () => {
  const config = '[freebody]\npyodide = "bundled"\n[package]\nwheels_dir = "wheels"';
  const game = createFreebody({ 'fbproject.toml': AWKWARD_PROJECT }, config);
  for (const name of ['numpy', 'pillow']) await writeWheel(game.path('wheels'), name, '1.0', '');
  game.package('web');
  const result = await playInBrowser(await openPage(), `${await serveFolder(game.path('dist/web'))}/index.html`);
  expect(result).toMatchObject({ ...played(false), flags: { DEVMODE: false, NAME: AWKWARD_NAME } });
}, 120_000);

test('a web development build takes Pyodide and its packages from the configured site', async () => {
  const game = createFreebody({ 'fbproject.toml': AWKWARD_PROJECT.replace('[""]', '["own>=1"]') });
  cpSync(join(REPOSITORY, 'node_modules/pyodide'), game.path('site'), { recursive: true, dereference: true });
  const lock = { ...JSON.parse(game.read('site/pyodide-lock.json')), packages: {} };
  const micropip = 'import numpy\nasync def install(names):\n    numpy.installed = list(names)';
  for (const [name, code] of Object.entries({ numpy: '', pillow: '', micropip })) {
    await writeWheel(game.path('site'), name, '1.0', code);
    const file_name = `${name}-1.0-py3-none-any.whl`;
    const sha256 = snapshot(game.path('site'))[file_name];
    const kind = { install_dir: 'site', package_type: 'package' };
    lock.packages[name] = { name, version: '1.0', file_name, sha256, ...kind, imports: [name], depends: [] };
  }
  const origin = await serveFolder(game.root);
  game.write({
    'site/pyodide-lock.json': JSON.stringify(lock),
    'kiln.toml': `${game.read('kiln.toml')}[freebody]\npyodide = "${origin}/site/"`,
    'code/level.py': 'import numpy\nnumber = numpy.installed',
  });
  expect(game.kiln('package', '--web', '--dev').status).toBe(0);
  const files = ['.kiln-package.json', 'bootstrap.py', 'index.html', 'project.zip', 'vendor.zip'];
  expect(listFiles(game.path('dev/web'))).toEqual(files);
  const result = await playInBrowser(await openPage(), `${origin}/dev/web/index.html`);
  expect(result).toMatchObject({ ...played(true), level: ['own>=1'], flags: { PROJECT_PATH: '/project' } });
}, 120_000);
