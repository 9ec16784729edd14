import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { open, update } from '../../../dist/runtime/index.js';
import { packFolder, writePack } from '../../../src/pack/index.ts';
import { listFiles, temporaryFolder } from '../../support/project.js';
import { findTool, shared } from '../../support/system.js';

/** Serves a folder, and logs the size of each response to sent.log in it. */
async function startNginx(folder) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`);
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; events {}
     http { ${temporary.join(' ')} log_format sent $body_bytes_sent; access_log sent.log sent;
            server { listen 127.0.0.1:${port}; root .; } }`,
  );
  const nginx = spawn(findTool('nginx'), ['-p', folder, '-c', 'nginx.conf', '-e', 'error.log']);
  onTestFinished(() => nginx.kill('SIGKILL'));
  const origin = `http://127.0.0.1:${port}`;
  await expect.poll(() => fetch(`${origin}/nginx.conf`).then(({ ok }) => ok), { timeout: 30_000 }).toBe(true);
  return origin;
}

test("a real game's pack is read and updated by range from nginx", async () => {
  const [folder, game] = [temporaryFolder(), shared('corpus/game2d')];
  const [old, latest] = [join(folder, 'old.kpak'), join(folder, 'assets.kpak')];
  const paths = listFiles(game).filter((path) => !/(^|\/)\./.test(path));
  await writePack(
    old,
    paths.slice(20).map((path) => ({ path, file: join(game, path) })),
  );
  await packFolder(game, latest);
  const url = `${await startNginx(folder)}/assets.kpak`;

  expect(readFileSync(latest).equals(await update(readFileSync(old), url))).toBe(true);
  const sent = readFileSync(join(folder, 'sent.log'), 'utf8')
    .split('\n')
    .reduce((sum, size) => sum + Number(size), 0);
  const lacking = paths.slice(0, 20).reduce((sum, path) => sum + statSync(join(game, path)).size, 0);
  expect(sent).toBeLessThan(lacking + readFileSync(latest).readUInt32LE(12) + 20_000);

  const assets = await open(url);
  const differs = await Promise.all(
    paths.map(async (path) => !readFileSync(join(game, path)).equals(await assets.bytes(path))),
  );
  expect(paths.filter((_, position) => differs[position])).toEqual([]);
});
