import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { PNG } from 'pngjs';
import { CLI, duration, filesIn, median, scratch, shared } from '../harness.js';

const FILES = 5000;
const FRAMES = 300;
const SAVES = 21;
/** Nobody saves twice within this time, in which the last build finishes its book-keeping. */
const PAUSE_MS = 400;

function makeProject() {
  const folder = scratch('live', { 'kiln.toml': '[atlas]\nfolders = ["hero"]\n' });
  const sprites = filesIn(shared('corpus/game2d/sprites/platformer'), /\.png$/);
  const paths = Array.from({ length: FILES }, (_, index) => {
    const path = join(folder, 'assets', index < FRAMES ? 'hero' : `set${index % 50}`, `${index}.png`);
    mkdirSync(dirname(path), { recursive: true });
    copyFileSync(sprites[index % sprites.length], path);
    return path;
  });
  return { folder, sprite: paths[0], texture: paths[FRAMES] };
}

/** Seconds from the start of each save to its change event, as a client of the server gets it. */
async function timeSaves(events, file) {
  const png = PNG.sync.read(readFileSync(file));
  const times = [];
  for (let save = 0; save < SAVES; save++) {
    // A colour that the image has not had, so that no cache holds the result.
    png.data.set([save, 1, 254, 255], ((png.height >> 1) * png.width + (png.width >> 1)) * 4);
    const bytes = PNG.sync.write(png);
    await sleep(PAUSE_MS);
    const start = performance.now();
    writeFileSync(file, bytes);
    await once(events, 'change', { signal: AbortSignal.timeout(30_000) });
    times.push((performance.now() - start) / 1000);
  }
  return times;
}

function row(work, times, target) {
  return {
    work,
    kiln: duration(median(times)),
    peer: '',
    result: `first ${duration(times[0])}, slowest ${duration(Math.max(...times))}`,
    target: `under ${target} ms`,
    met: median(times) < target / 1000,
  };
}

export default async function* live() {
  const { folder, sprite, texture } = makeProject();
  const args = [CLI, 'serve', '--build', '--port', '0', '--json', '--quiet'];
  const server = spawn(process.execPath, args, { cwd: folder, stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    let url;
    for await (const line of createInterface(server.stdout)) {
      ({ url } = JSON.parse(line));
      if (url) break;
    }
    server.stdout.resume();
    const [events] = await once(get(`${url}_kiln/events`), 'response');
    events.on('data', (text) => text.includes('event: change') && events.emit('change'));
    yield row('Save to reload event among 5,000 files: a small texture', await timeSaves(events, texture), 50);
    yield row('The same, for a sprite in an atlas of 300', await timeSaves(events, sprite), 300);
    events.destroy();
  } finally {
    server.kill();
  }
}
