import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const BENCH = import.meta.dirname;
export const CLI = resolve(BENCH, '../dist/kiln.js');
export { SYSTEM_PYTHON, shared } from '../test/support/system.js';

/** An empty scratch folder holding `files`. */
export function scratch(name, files = {}) {
  const folder = join(BENCH, '.work', name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const [path, data] of Object.entries(files)) writeFileSync(join(folder, path), data);
  return folder;
}

export function remove(folder, ...names) {
  for (const name of names) rmSync(join(folder, name), { recursive: true, force: true });
}

/** Absolute paths of the files below a folder whose paths match `pattern`. */
export function filesIn(folder, pattern = /./) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => pattern.test(path))
    .sort();
}

export function bytesIn(folder, pattern) {
  return filesIn(folder, pattern).reduce((sum, path) => sum + statSync(path).size, 0);
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** A shell takes the time, since starting a process from this large one adds 10 ms or more. */
const TIMED = `TIMEFORMAT=%3R; { time /usr/bin/time -f '%U %S %M' -o "$0" "$@" 2>&3; } 3>&2 2>"$0.wall" && cat "$0.wall" >>"$0"`;

/**
 * Times a whole process that must succeed. `before` runs untimed ahead of each run.
 * Returns the run with the median wall time: `{ seconds, cpuSeconds, megabytes, stdout }`.
 */
export function timeProcess(command, { cwd, runs = 3, before } = {}) {
  const usage = join(BENCH, '.work', `usage-${process.pid}`);
  const results = Array.from({ length: runs }, (_, run) => {
    before?.(run);
    const { status, stdout, stderr } = spawnSync('bash', ['-c', TIMED, usage, ...command], {
      cwd,
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
    });
    if (status !== 0) throw new Error(`${command.join(' ')} failed:\n${stdout}${stderr}`);
    const [user, system, kilobytes, seconds] = readFileSync(usage, 'utf8').split(/\s+/).map(Number);
    return { seconds, cpuSeconds: user + system, megabytes: kilobytes / 1024, stdout };
  });
  return results.sort((a, b) => a.seconds - b.seconds)[runs >> 1];
}

/** Times the Kiln CLI in `cwd`. With `cold`, each run starts with no cache and no output. */
export function timeKiln(cwd, { args = ['build', '--json'], cold = false, runs = 5, before } = {}) {
  const prepare = (run) => {
    if (cold) remove(cwd, '.kiln', 'build');
    before?.(run);
  };
  return timeProcess([process.execPath, CLI, ...args], { cwd, runs, before: prepare });
}

/** Runs each timer once in turn, so that a machine whose speed drifts treats them alike. Returns each one's median run. */
export function inTurns(rounds, ...timers) {
  const runs = Array.from({ length: rounds }, () => timers.map((time) => time()));
  return timers.map((_, index) => runs.map((round) => round[index]).sort((a, b) => a.seconds - b.seconds)[rounds >> 1]);
}

export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(2)} MB`;
export const duration = (seconds) => (seconds < 1 ? `${(seconds * 1000).toFixed(1)} ms` : `${seconds.toFixed(2)} s`);

/**
 * A row that compares two timings. Other rows are written by hand in the same shape:
 * `{ work, kiln, peer, result, target, met }`, all text but `met`.
 */
export function ratioRow(work, kiln, peerName, peer, target, { note = '', met = true } = {}) {
  const ratio = peer.seconds / kiln.seconds;
  return {
    work,
    kiln: duration(kiln.seconds),
    peer: `${peerName} ${duration(peer.seconds)}`,
    result: `${ratio.toFixed(1)}×${note && `; ${note}`}`,
    target: `${target}×`,
    met: met && ratio >= target,
  };
}
