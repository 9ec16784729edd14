import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(REPOSITORY, 'dist/kiln.js');

/** A folder that is removed when the running test ends. */
export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'kiln-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Every file below a folder, as sorted `/` paths. */
export function listFiles(folder) {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll('\\', '/'))
    .sort();
}

/**
 * A project in a temporary folder. `files` maps paths such as `kiln.toml` and `assets/a.png` to their contents.
 * `build()` and `kiln()` run the built CLI.
 */
export function createProject(files = {}) {
  const root = temporaryFolder();
  const project = {
    root,
    path: (path) => join(root, path),
    write(contents) {
      for (const [path, data] of Object.entries(contents)) {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        writeFileSync(join(root, path), data);
      }
    },
    remove: (path) => rmSync(join(root, path), { recursive: true }),
    read: (path) => readFileSync(join(root, path)),
    exists: (path) => existsSync(join(root, path)),
    /** Returns `{ status, stdout, stderr }`. */
    kiln: (...args) => spawnSync(process.execPath, [CLI, ...args], { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 28 }),
    /** Returns the `--json` summary and `status`, whether the build passed or not. */
    tryBuild(...args) {
      const { status, stdout, stderr } = project.kiln('build', '--json', ...args);
      expect(stdout, stderr).not.toBe('');
      return { status, ...JSON.parse(stdout) };
    },
    /** The same, for a build that must pass. */
    build(...args) {
      const result = project.tryBuild(...args);
      expect(result.status, JSON.stringify(result.diagnostics)).toBe(0);
      return result;
    },
    output: (path) => project.read(`build/assets/${path}`),
    outputs: () => listFiles(join(root, 'build/assets')).filter((path) => path !== 'kiln-manifest.json'),
    manifest: () => JSON.parse(project.output('kiln-manifest.json')),
  };
  project.write(files);
  return project;
}
