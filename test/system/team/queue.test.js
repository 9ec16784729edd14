import { cpSync } from 'node:fs';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { createProject, temporaryFolder } from '../../support/project.js';
import { shared } from '../../support/system.js';
import { snapshot, startKiln } from '../../unit/build/fixtures.js';
import { runsOf, SLOW_PLUGIN, teamProject } from '../../unit/team/fixtures.js';
import { freePort, startValkey } from './services.js';

const PATIENT = { timeout: 90_000, interval: 20 };

afterEach(() => vi.unstubAllEnvs());

async function startFarm() {
  const cache = temporaryFolder();
  const farm = {
    valkey: await startValkey(),
    table: `remote = ${JSON.stringify(cache)}\nwrite = true\n`,
    /** A worker has plugins, but no assets and no config. */
    async addWorker(plugin = SLOW_PLUGIN) {
      const home = createProject({ 'plugins/slow.js': plugin });
      const worker = startKiln(home, 'worker', '--queue', farm.url, '--cache', cache, '-j', '1');
      onTestFinished(() => worker.child.kill('SIGKILL') && worker.exited);
      await vi.waitUntil(() => worker.printed.stderr.includes('taking jobs'), PATIENT);
      return { ...worker, runs: () => runsOf(home) };
    },
    async build(project) {
      const { status, stdout } = await startKiln(project, '--json', '--queue', farm.url).exited;
      return { status, ...JSON.parse(stdout), files: snapshot(project.path('build/assets')) };
    },
  };
  farm.url = `redis://127.0.0.1:${farm.valkey.port}`;
  onTestFinished(() => farm.valkey.stop());
  return farm;
}

function buildLocally(count) {
  const project = createProject(teamProject('', count));
  project.build();
  return snapshot(project.path('build/assets'));
}

test('two workers give the bytes of a local build, and steps that two builds share run once', async () => {
  const files = buildLocally(12);
  vi.stubEnv('STEP_MS', '150');
  const farm = await startFarm();
  const workers = await Promise.all([farm.addWorker(), farm.addWorker()]);
  const projects = [1, 2].map(() => createProject(teamProject(farm.table, 12)));
  for (const result of await Promise.all(projects.map(farm.build)))
    expect(result).toMatchObject({ status: 0, diagnostics: [], files });
  expect(projects.flatMap(runsOf)).toEqual([]);
  expect(workers.flatMap(({ runs }) => runs())).toHaveLength(12);
  for (const { runs } of workers) expect(runs()).not.toEqual([]);
  workers[0].child.kill('SIGTERM');
  expect((await workers[0].exited).status).toBe(0);
});

test('workers encode textures to the same bytes', async () => {
  const farm = await startFarm();
  const worker = await farm.addWorker();
  const [local, farmed] = ['', farm.table].map((table) => {
    const project = createProject({
      'kiln.toml': `[texture]\ncompression = "bc7"\neffort = "best"\nmax_size = 512\n[cache]\n${table}`,
    });
    cpSync(shared('corpus/game3d/textures/fabric'), project.path('assets'), { recursive: true });
    return project;
  });
  local.build();
  expect(await farm.build(farmed)).toMatchObject({
    status: 0,
    diagnostics: [],
    files: snapshot(local.path('build/assets')),
  });
  expect(worker.printed.stderr).toMatch(/^cooked /m);
});

test("a killed worker's job is retried by another", async () => {
  const files = buildLocally(6);
  const farm = await startFarm();
  vi.stubEnv('STEP_MS', '60000');
  const doomed = await farm.addWorker();
  vi.stubEnv('STEP_MS', '300');
  const survivor = await farm.addWorker();
  const project = createProject(teamProject(farm.table, 6));
  const building = farm.build(project);
  await vi.waitUntil(() => doomed.runs().length > 0, PATIENT);
  doomed.child.kill('SIGKILL');
  expect(await building).toMatchObject({ status: 0, diagnostics: [], files });
  expect([runsOf(project), survivor.runs().length]).toEqual([[], 6]);
});

test('a build outlasts a restart of the queue that loses every job', async () => {
  const files = buildLocally(16);
  vi.stubEnv('STEP_MS', '200');
  const farm = await startFarm();
  const workers = await Promise.all([farm.addWorker(), farm.addWorker()]);
  const project = createProject(teamProject(`${farm.table}timeout = 30`, 16));
  const building = farm.build(project);
  await vi.waitUntil(() => workers[0].runs().length > 0, PATIENT);
  await farm.valkey.stop();
  farm.valkey = await startValkey(farm.valkey.port);
  expect(await building).toMatchObject({ status: 0, diagnostics: [], files });
  expect(runsOf(project)).toEqual([]);
});

test('when the last worker dies, the build finishes locally', async () => {
  const files = buildLocally(3);
  const farm = await startFarm();
  vi.stubEnv('STEP_MS', '60000');
  const worker = await farm.addWorker();
  vi.stubEnv('STEP_MS', '0');
  const building = farm.build(createProject(teamProject(`${farm.table}timeout = 2`)));
  await vi.waitUntil(() => worker.runs().length > 0, PATIENT);
  worker.child.kill('SIGKILL');
  expect(await building).toMatchObject({
    status: 0,
    diagnostics: [{ message: expect.stringContaining('went away') }],
    files,
  });
});

test('a worker with another version of the plugin takes no job, and neither does a queue that is not there', async () => {
  const files = buildLocally(3);
  const farm = await startFarm();
  const worker = await farm.addWorker(SLOW_PLUGIN.replace('toUpperCase', 'toLowerCase'));
  const warned = (text) => ({ status: 0, diagnostics: [{ message: expect.stringContaining(text) }], files });
  expect(await farm.build(createProject(teamProject(farm.table)))).toMatchObject(warned('has no worker'));
  expect(worker.runs()).toEqual([]);
  farm.url = `redis://:sesame@127.0.0.1:${await freePort()}`;
  const result = await farm.build(createProject(teamProject(`remote = "other"\nwrite = true\ntimeout = 1`)));
  expect(result).toMatchObject(warned('cannot be reached'));
  expect(JSON.stringify(result)).not.toContain('sesame');
});

test('a step that fails on a worker fails its asset with the real cause', async () => {
  const farm = await startFarm();
  await farm.addWorker();
  const project = createProject({ ...teamProject(farm.table, 1), 'assets/bad.slow': 'bad' });
  expect(await farm.build(project)).toMatchObject({
    status: 1,
    failed: 1,
    diagnostics: [{ file: 'bad.slow', message: 'bad text' }],
  });
});
