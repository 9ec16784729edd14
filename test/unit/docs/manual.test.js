import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { withProject } from '../../../dist/index.js';
import { createProject, REPOSITORY } from '../../support/project.js';
import { runTool } from '../../support/system.js';

const PAGES = [
  'README.md',
  ...readdirSync(join(REPOSITORY, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(join(REPOSITORY, page), 'utf8');
const blocks = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n([\\s\\S]*?)^\`\`\``, 'gm'))].map((match) => match[1]);

/** Examples that start with a comment naming their file. */
const filesOf = (page, language) =>
  Object.fromEntries(
    blocks(page, language).flatMap((text) => {
      const path = /^\/\/ (\S+)\n/.exec(text)?.[1];
      return path ? [[path, text]] : [];
    }),
  );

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

test('the library example runs, and lets its process end', () => {
  const project = createProject({ ...filesOf('docs/builds.md', 'js'), 'assets/a.txt': '' });
  mkdirSync(project.path('node_modules'));
  symlinkSync(REPOSITORY, project.path('node_modules/kiln-pipeline'), 'junction');
  expect(runTool(process.execPath, ['build.mjs'], { cwd: project.root })).toBe("NEW a.txt\n[ 'a.txt' ]\n");
});
