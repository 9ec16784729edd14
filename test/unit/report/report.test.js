import { expect, test } from 'vitest';
import { traceOf } from '../../../src/report/trace.ts';
import { createProject } from '../../support/project.js';
import { noiseSprite } from '../../support/sprites.js';

const json = (project, ...args) => JSON.parse(project.kiln(...args, '--json').stdout);
const bytes = (count, fill = 1) => Buffer.alloc(count, fill);

test('explain names the origin of each setting, by any path, and says what is out of date', () => {
  const project = createProject({
    'kiln.toml': '[atlas]\nfolders = ["hero"]\n[[rule]]\nmatch = "ui/**"\ntexture = { output_format = "webp" }',
    'assets/ui/ok.png': noiseSprite(1, 8, 8),
    'assets/ui/ok.png.import.toml': '\nmax_size = 4',
    'assets/hero/run.png': noiseSprite(2, 8, 8),
  });
  project.build();
  for (const path of ['ui/ok.png', 'assets\\ui\\ok.png', 'build/assets/ui/ok.webp']) {
    const { key, upToDate, settings } = json(project, 'explain', path);
    const origins = Object.fromEntries(settings.map((setting) => [setting.key, setting.origin]));
    expect([key, upToDate]).toEqual(['ui/ok.png', true]);
    expect(origins).toMatchObject({
      output_format: 'kiln.toml:5 (rule ui/**)',
      max_size: 'ui/ok.png.import.toml:2',
      filter: 'default',
    });
  }
  project.write({ 'assets/hero/run.png': noiseSprite(3, 8, 8) });
  expect(json(project, 'explain', 'hero/run.png')).toMatchObject({
    partOf: 'hero',
    next: 'cooked: its members changed',
  });
  expect(project.kiln('explain', 'ui/oj.png').stderr).toContain('did you mean "ui/ok.png"');
});

test('the report counts sizes, GPU memory, duplicates, growth and what no root needs', () => {
  const project = createProject({
    'kiln.toml': '[bundle]\nroots = ["a/**"]',
    'assets/a/one.dat': bytes(100),
    'assets/a/two.dat': bytes(40),
    'assets/a/b/pic.png': noiseSprite(1, 8, 4),
    'assets/spare.dat': bytes(7),
  });
  project.build();
  project.write({ 'assets/a/two.dat': bytes(100) });
  const report = json(project, 'report');
  expect(report.total).toEqual({ assets: 3, size: 200 + project.output('a/b/pic.png').length, gpuSize: 128 });
  expect(report.duplicates).toEqual([{ files: ['a/one.dat', 'a/two.dat'], size: 100, wasted: 100 }]);
  expect(report.grown).toEqual([{ key: 'a/two.dat', before: 40, after: 100 }]);
  expect(report.unused).toEqual([{ key: 'spare.dat', size: 7 }]);
  project.write({ 'old.json': JSON.stringify(report), 'assets/a/new.dat': bytes(5) });
  expect(json(project, 'report', '--baseline', 'old.json').grown).toEqual([{ key: 'a/new.dat', before: 0, after: 5 }]);
});

test.each(['total = 149', 'per_asset = "99 B"', 'types = { file = 149 }', 'patterns = { "a/**" = 99 }'])(
  'the budget %s fails every build and bundle until it is met',
  (budget) => {
    const project = createProject({
      'kiln.toml': `[budget]\n${budget}`,
      'assets/a/x.dat': bytes(100),
      'assets/y.dat': bytes(50),
    });
    for (const command of ['build', 'build', 'bundle']) {
      const { status, stderr } = project.kiln(command);
      expect([status, stderr]).toEqual([1, expect.stringContaining('1 B over the budget')]);
    }
    expect(project.exists('build/assets.kpak')).toBe(false);
    project.write({ 'assets/a/x.dat': bytes(99) });
    expect(project.build().diagnostics).toEqual([]);
  },
);

test('a trace holds every job, and puts jobs that overlap on tracks of their own', () => {
  const project = createProject({ 'assets/a.png': noiseSprite(1, 8, 8) });
  project.build('--trace', 'trace.json');
  expect(JSON.parse(project.read('trace.json')).traceEvents).toContainEqual(
    expect.objectContaining({ name: 'a.png', ph: 'X' }),
  );
  const span = (start, end) => ({ name: 'job', category: 'texture', thread: 1, start, end });
  const slices = JSON.parse(traceOf([span(0, 2), span(1, 4), span(3, 5)])).traceEvents.filter(({ ph }) => ph === 'X');
  expect(slices.map(({ tid }) => tid)).toEqual([1, 2, 1]);
});

test('a package that is over budget is not made, and the error points at the limit', () => {
  const project = createProject({
    'kiln.toml': '[package]\nentry = "index.html"\n[budget]\ntotal = 9',
    'index.html': '<title>Game</title>',
    'assets/x.dat': bytes(10),
  });
  const { status, stderr } = project.kiln('package', '--target', 'web');
  expect([status, stderr]).toEqual([1, expect.stringContaining('kiln.toml:4: the assets take 10 B')]);
  expect(project.exists('dist/web/index.html')).toBe(false);
});
