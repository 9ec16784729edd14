import { cpSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { build, withProject } from '../../../dist/index.js';
import { createProject, listFiles } from '../../support/project.js';
import { seeded } from '../../support/random.js';
import { PAGE_PLUGIN, png, snapshot, startKiln } from './fixtures.js';

const SEEDS = Number(process.env.KILN_HISTORY_SEEDS ?? 3);
const FOLDERS = ['', 'ui/', 'sprites/hero/'];
const NAMES = ['a.png', 'A.png', 'b.png', 'a_mip1.png', 'a.txt', 'a.html', 'a.page', 'b.page'];

function contentsFor(path, random) {
  const anyPath = () => random.pick(FOLDERS) + random.pick(NAMES);
  if (path.endsWith('.toml')) return `max_size = ${random.pick([2, 4, 64])}`;
  if (path.endsWith('.png'))
    return random() < 0.1 ? png(1).subarray(0, 40) : png(random.below(4), 4 + 4 * random.below(2));
  return path.endsWith('.page')
    ? `${random.pick(['read', 'link', 'list'])} ${anyPath()}\nread ${anyPath()}`
    : `${random.below(3)}`;
}

async function expectClean(project, result, clean) {
  for (const path of ['assets', 'build', '.kiln/kiln-objects', '.kiln/kiln-state'])
    rmSync(clean.path(path), { recursive: true, force: true });
  for (const path of ['assets', 'kiln.toml']) cpSync(project.path(path), clean.path(path), { recursive: true });
  const reference = await build({ cwd: clean.root, jobs: 1 });
  expect(snapshot(project.path('build/assets'))).toEqual(snapshot(clean.path('build/assets')));
  expect(result.failed).toBe(reference.failed);
}

function actions(project, random) {
  const anyPath = () => random.pick(FOLDERS) + random.pick(NAMES);
  const anyFile = (folder) => random.pick(listFiles(project.path(folder)).map((path) => `${folder}/${path}`));
  const edit = () => {
    const path = anyPath();
    project.write({ [`assets/${path}`]: contentsFor(path, random) });
  };
  const remove = (folder) => () => {
    const path = anyFile(folder);
    // With the manifest and the cache both gone, nothing would say which files were Kiln's.
    if (path && !path.endsWith('kiln-manifest.json')) project.remove(path);
  };
  const flag = () => random() < 0.4;
  return [
    edit,
    edit,
    edit,
    remove('assets'),
    remove('build/assets'),
    () => rmSync(project.path('.kiln'), { recursive: true, force: true }),
    () => {
      const [from, to] = [anyFile('assets'), project.path(`assets/${anyPath()}`)];
      mkdirSync(dirname(to), { recursive: true });
      if (from) renameSync(project.path(from), to);
    },
    () =>
      project.write({ [`assets/${random.pick(FOLDERS)}b.png.import.toml`]: `max_size = ${random.pick([2, 4, 64])}` }),
    () =>
      project.write({
        'kiln.toml': `pipeline = { hash_names = ${flag()}, meta_files = ${flag()} }
          texture = { output_format = "${random.pick(['keep', 'bmp'])}", generate_mipmaps = ${flag()} }
          atlas = { folders = [${flag() ? '"sprites/*"' : ''}] }
          page = { title = "${random.below(2)}" }`,
      }),
    async () => {
      edit();
      const { child, exited } = startKiln(project, '-v');
      // Soon after the first job ends, so that kills land in cooking and in publishing.
      const delay = random.below(25);
      child.stderr.once('data', () => setTimeout(() => child.kill('SIGKILL'), delay));
      await exited;
    },
  ];
}

test.each(Array.from({ length: SEEDS }, (_, seed) => seed))(
  'any history of changes and kills ends in a clean build (seed %i)',
  async (seed) => {
    const random = seeded(seed);
    const project = createProject({ 'kiln.toml': '', 'plugins/page.js': PAGE_PLUGIN, 'assets/a.txt': '' });
    const clean = createProject({ 'plugins/page.js': PAGE_PLUGIN });
    const choices = actions(project, random);
    for (let round = 0; round < 10; round++) {
      for (let count = 0; count < 6; count++) await random.pick(choices)();
      await expectClean(project, await build({ cwd: project.root, jobs: 1 + random.below(3) }), clean);
    }
  },
);

test.each(Array.from({ length: SEEDS }, (_, seed) => seed))(
  'any history of saves that a watcher reports ends in a clean build (seed %i)',
  async (seed) => {
    const random = seeded(seed);
    const names = NAMES.filter((name) => name !== 'A.png');
    const paths = [
      ...FOLDERS.flatMap((folder) => names.map((name) => `assets/${folder}${name}`)),
      'assets/b.png.import.toml',
    ];
    const project = createProject({
      'kiln.toml': `pipeline = { hash_names = ${seed % 2 === 1} }
        texture = { generate_mipmaps = true }
        atlas = { folders = ["sprites/*"] }`,
      'plugins/page.js': PAGE_PLUGIN,
      ...Object.fromEntries(paths.map((path) => [path, contentsFor(path, random)])),
    });
    const clean = createProject({ 'plugins/page.js': PAGE_PLUGIN });
    await withProject({ cwd: project.root }, async (open) => {
      await open.build();
      for (let round = 0; round < 16; round++) {
        const saved = Array.from({ length: 1 + random.below(2) }, () => random.pick(paths));
        for (const path of saved) project.write({ [path]: contentsFor(path, random) });
        await expectClean(project, await open.build({ changed: saved.map((path) => project.path(path)) }), clean);
      }
    });
  },
);
