import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { withProject } from '../../../dist/index.js';
import { blocks, filesOf, read } from '../../support/manual.js';
import { createProject, REPOSITORY } from '../../support/project.js';
import { runTool } from '../../support/system.js';

const PAGES = [
  'README.md',
  ...readdirSync(join(REPOSITORY, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

test.each(PAGES)('every link in %s leads to a file and heading that exist', (page) => {
  const prose = read(page).replace(/```[\s\S]*?```|`[^`\n]*`/g, 'code');
  const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    if (!existsSync(join(REPOSITORY, target))) return true;
    const anchors = () =>
      read(target)
        .match(/^#+ .*/gm)
        .map((line) =>
          line
            .toLowerCase()
            .replace(/^#+ |[^\w -]/g, '')
            .replaceAll(' ', '-'),
        );
    return anchor && !anchors().includes(anchor);
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the README's table lists every page", () => {
  const linked = PAGES.slice(1).filter((page) => read('README.md').includes(`(${page})`));
  expect(linked).toEqual(PAGES.slice(1));
});

/** Examples with a key outside any table are `.import.toml` files, or another engine's project file. */
const configs = PAGES.flatMap((page) => blocks(page, 'toml').map((text) => [page, text])).filter(([, text]) =>
  Object.values(parse(text)).every((value) => typeof [value].flat()[0] === 'object'),
);

test.each(configs)('a config in %s is valid (%#)', async (page, text) => {
  const engine = /forge|freebody|polyphase/.exec(page)?.[0];
  const project = createProject({ 'kiln.toml': text });
  const overrides = { pipeline: { plugins: [], ...(engine && { engine }) } };
  await expect(withProject({ cwd: project.root, overrides }, async ({ config }) => config.root)).resolves.toBe(
    project.root,
  );
});

test('the example plugins do what their page says', () => {
  const project = createProject({
    ...filesOf('docs/plugins.md', 'ts'),
    'assets/tiles.json': '{ "#": 1, ".": 0 }',
    'assets/maps/a.lvl': '#.\r\n.#\r\n',
    'assets/b.rot': 'ABC',
    'assets/book/1.txt': 'one ',
    'assets/book/2.txt': 'two',
  });
  project.build();
  expect(
    ['maps/a.level.json', 'b.rot', 'book.txt', 'contents.txt'].map((path) => String(project.output(path))),
  ).toEqual(['[[1,0],[0,1]]', 'NOP', 'one two', 'b.rot\nbook\nmaps/a.lvl\ntiles.json']);
});

/** A project that has Kiln installed. */
function withKiln(files) {
  const project = createProject(files);
  mkdirSync(project.path('node_modules'));
  symlinkSync(REPOSITORY, project.path('node_modules/kiln-pipeline'), 'junction');
  return project;
}

/** Runs each line of a page's first shell example. */
function runCommands(page, project) {
  for (const line of blocks(page, 'sh')[0].trim().split('\n')) {
    const { status, stderr } = project.kiln(
      ...line
        .replace(/\s*#.*/, '')
        .split(' ')
        .slice(1),
    );
    expect(status, `${line}\n${stderr}`).toBe(0);
  }
}

test('the library example runs, and lets its process end', () => {
  const project = withKiln({ ...filesOf('docs/builds.md', 'js'), 'assets/a.txt': '' });
  expect(runTool(process.execPath, ['build.mjs'], { cwd: project.root })).toBe("NEW a.txt\n[ 'a.txt' ]\n");
});

test("the README's game code reads a build, and then a bundle", () => {
  const project = withKiln({
    'game.mjs': `${blocks('README.md', 'js')[0]}console.log(level.width);`,
    'assets/levels/1.json': '{ "width": 7 }',
  });
  const play = () => runTool(process.execPath, ['game.mjs'], { cwd: project.root });
  project.kiln('bundle');
  expect(play()).toBe('7\n');
  project.remove('build/assets');
  expect(play()).toBe('7\n');
});

test('the examples of packs run', () => {
  const project = withKiln({
    'pack.mjs': `${blocks('docs/packs.md', 'js')[0]}process.stdout.write(bytes);`,
    'kiln.toml': '[[rule]]\nmatch = "**"\nasset = { copy = true }',
    'assets/ui/ok.png': 'ok',
    'mods/winter/snow.txt': 'snow',
    'bin/run': 'run',
  });
  expect(runTool(process.execPath, ['pack.mjs'], { cwd: project.root })).toBe('ok');
  runCommands('docs/packs.md', project);
  expect(String(project.read('unpacked/ui/ok.png'))).toBe('ok');
});

test('the example of patches gives the new pack', () => {
  const project = createProject();
  for (const version of ['v1', 'v2']) {
    project.write({ 'assets/a.txt': version });
    project.kiln('bundle', '-o', `${version}.kpak`);
  }
  runCommands('docs/patches.md', project);
  expect(project.read('game.kpak')).toEqual(project.read('v2.kpak'));
});

test('the example target adds its file', () => {
  const project = createProject({
    ...filesOf('docs/packaging.md', 'js'),
    'kiln.toml': '[package]\nname = "My Game"',
    'assets/a.txt': 'a',
  });
  const { status, stderr } = project.kiln('package', '--target', 'kiosk');
  expect(status, stderr).toBe(0);
  expect(['title.txt', 'assets/a.txt'].map((path) => String(project.read(`dist/kiosk/${path}`)))).toEqual([
    'My Game',
    'a',
  ]);
});
