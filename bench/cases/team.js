import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startNginx, startValkey } from '../../test/system/team/services.js';
import { SLOW_PLUGIN } from '../../test/unit/team/fixtures.js';
import { CLI, duration, filesIn, ratioRow, remove, scratch, shared, timeKiln } from '../harness.js';

const JOBS = 1000;

const contents = (project) => Buffer.concat(filesIn(join(project, 'build')).map((file) => readFileSync(file)));

function warmRemote(remote) {
  const settings =
    '[texture]\ncompression = "bc7"\neffort = "best"\ngenerate_mipmaps = true\n[mesh]\ncompression = "meshopt"';
  const project = scratch('team-game', { 'kiln.toml': `${settings}\n[cache]\nremote = "${remote}"\nwrite = true\n` });
  cpSync(shared('corpus/game3d'), join(project, 'assets'), { recursive: true });
  const cold = timeKiln(project, { cold: true, runs: 1 });
  const expected = contents(project);
  const warm = timeKiln(project, { cold: true, runs: 3 });
  const { cooked, restored } = JSON.parse(warm.stdout);
  const same = contents(project).equals(expected);
  return ratioRow('game3d at `effort = "best"`, fresh checkout, warm nginx cache', warm, 'cold build', cold, 10, {
    note: `${restored} restored, ${cooked} cooked, ${same ? 'the same' : 'different'} bytes`,
    met: same,
  });
}

/** Steps that do next to nothing, so that what is left is the cost of sending them. */
async function queueOverhead(remote, queue) {
  const [project, home] = ['team-queue', 'team-worker'].map((name) => {
    const folder = scratch(name);
    mkdirSync(join(folder, 'plugins'));
    writeFileSync(join(folder, 'plugins/slow.js'), SLOW_PLUGIN);
    return folder;
  });
  mkdirSync(join(project, 'assets'));
  for (let index = 0; index < JOBS; index++) writeFileSync(join(project, `assets/${index}.slow`), `text ${index}`);
  const local = timeKiln(project, { cold: true, runs: 1 });

  const workers = [1, 2].map(() =>
    spawn(process.execPath, [CLI, 'worker', '--queue', queue, '--cache', remote, '-j', '1', '-q'], {
      cwd: home,
      stdio: 'ignore',
    }),
  );
  try {
    await new Promise((resolve) => setTimeout(resolve, 4000));
    writeFileSync(join(project, 'kiln.toml'), `[cache]\nremote = "${remote}"\nwrite = true\n`);
    remove(project, 'runs');
    const farmed = timeKiln(project, { cold: true, runs: 1, args: ['build', '--json', '--queue', queue] });
    if (filesIn(project, /runs$/).length > 0) throw new Error(`the workers did not take every step: ${farmed.stdout}`);
    const each = (key) => duration((farmed[key] - local[key]) / JOBS);
    return {
      work: `${JOBS.toLocaleString('en')} empty steps through Valkey, nginx and two workers`,
      kiln: duration(farmed.seconds),
      peer: `locally ${duration(local.seconds)}`,
      result: `${each('seconds')} a job; ${each('cpuSeconds')} of the build's CPU`,
    };
  } finally {
    await Promise.all(workers.map((worker) => worker.kill('SIGKILL') && once(worker, 'exit')));
  }
}

export default async function* team() {
  const [nginx, valkey] = await Promise.all([startNginx(scratch('team-nginx')), startValkey()]);
  const remote = `http://team:open-sesame@127.0.0.1:${nginx.port}/kiln`;
  try {
    yield warmRemote(remote);
    yield await queueOverhead(remote, `redis://127.0.0.1:${valkey.port}`);
  } finally {
    await Promise.all([nginx.stop(), valkey.stop()]);
  }
}
