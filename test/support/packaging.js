import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { CLI, createProject, listFiles, REPOSITORY } from './project.js';
import { runTool } from './system.js';

/** Means something in HTML, XML, C, Python, JavaScript, make and shells. */
export const AWKWARD_NAME = `Zoë's "Big" </script> & $(touch x) \\n ??/ 50% 火`;
export const AWKWARD_FILE_NAME = "Zoë's Big script & $(touch x) n 50% 火";

/** A `[package]` table. JSON strings and arrays are TOML too. */
export function packageTable(settings) {
  const lines = Object.entries(settings).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  return `[package]\n${lines.join('')}`;
}

/** A project with `package()`, which must pass, and `tryPackage()`. Both run with the project's `env`. */
export function createGame(settings, files = {}) {
  const game = createProject({ 'kiln.toml': packageTable(settings), ...files });
  game.env = { ANDROID_USER_HOME: game.path('.android') };
  game.kiln = (...args) =>
    spawnSync(process.execPath, [CLI, ...args], {
      cwd: game.root,
      encoding: 'utf8',
      env: { ...process.env, ...game.env },
    });
  game.tryPackage = (target, ...args) => game.kiln('package', '--json', '--target', target, ...args);
  game.package = (...args) => {
    const { status, stdout, stderr } = game.tryPackage(...args);
    expect(status, stderr).toBe(0);
    return { ...JSON.parse(stdout), stderr };
  };
  return game;
}

/** A copy of one of the examples. `settings` replace its config. */
export function copyExample(name, settings) {
  const game = createGame({});
  const filter = (path) => !/[\\/](dist|build|Generated|\.kiln)$/.test(path);
  cpSync(join(REPOSITORY, 'examples', name), game.root, { recursive: true, filter });
  if (settings) game.write({ 'kiln.toml': packageTable(settings) });
  return game;
}

/** Each file's hash, by path. */
export function snapshot(folder) {
  const hash = (path) =>
    createHash('sha256')
      .update(readFileSync(join(folder, path)))
      .digest('hex');
  return Object.fromEntries(listFiles(folder).map((path) => [path, hash(path)]));
}

/** Puts Bun runtimes, such as `linux-x64`, into a game. npm installs only this system's, so they are fetched once and kept. */
export function installBun(game, ...platforms) {
  const cache = join(REPOSITORY, 'node_modules/.cache/kiln-tests');
  mkdirSync(cache, { recursive: true });
  for (const platform of platforms) {
    const name = `@oven/bun-${platform}`;
    const folder = join(cache, `bun-${platform}-1.5.0`);
    if (!existsSync(folder)) {
      const cwd = mkdtempSync(join(cache, 'download-'));
      runTool('tar', ['-xzf', runTool('npm', ['pack', '--silent', `${name}@1.5.0`], { cwd }).trim()], { cwd });
      if (!existsSync(folder)) renameSync(join(cwd, 'package'), folder);
      rmSync(cwd, { recursive: true });
    }
    mkdirSync(dirname(game.path(`node_modules/${name}`)), { recursive: true });
    symlinkSync(folder, game.path(`node_modules/${name}`));
  }
}

/** Writes a pure-Python wheel with one module into `folder`. */
export async function writeWheel(folder, name, version, code, requires = []) {
  const { writePack } = await import('../../dist/index.js');
  const info = `${name}-${version}.dist-info`;
  const metadata = ['Metadata-Version: 2.1', `Name: ${name}`, `Version: ${version}`];
  const files = {
    [`${name}.py`]: code,
    [`${info}/METADATA`]: `${[...metadata, ...requires.map((line) => `Requires-Dist: ${line}`)].join('\n')}\n`,
    [`${info}/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
    [`${info}/RECORD`]: '',
  };
  const inputs = Object.entries(files).map(([path, text]) => ({ path, bytes: Buffer.from(text) }));
  await writePack(join(folder, `${name}-${version}-py3-none-any.whl`), inputs, { format: 'zip' });
}
