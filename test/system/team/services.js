import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findTool } from '../../support/system.js';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Starts a server on loopback, and returns once `ready` stops throwing. */
async function start(
  program,
  args,
  port,
  { env, ready = () => once(connect(port, '127.0.0.1').end(), 'connect') } = {},
) {
  const child = spawn(findTool(program), args, { env: { ...process.env, ...env }, stdio: 'ignore' });
  const exited = once(child, 'exit');
  const stop = (signal = 'SIGKILL') => child.kill(signal) && exited;
  for (let attempt = 0; ; attempt++) {
    try {
      await ready();
      return { port, stop };
    } catch (error) {
      if (attempt === 600 || child.exitCode !== null) {
        await stop();
        throw new Error(`${program} did not start`, { cause: error });
      }
      await sleep(100);
    }
  }
}

export async function startValkey(port) {
  const chosen = port ?? (await freePort());
  return start('valkey-server', ['--bind', '127.0.0.1', '--port', `${chosen}`, '--save', ''], chosen);
}

/** WebDAV behind the user `team` and the password `open-sesame`. */
export async function startNginx(folder) {
  const port = await freePort();
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi']
    .map((name) => `${name}_temp_path ${name};`)
    .join(' ');
  writeFileSync(join(folder, 'users'), 'team:{PLAIN}open-sesame\n');
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; events {}
    http { access_log off; ${temporary}
      server { listen 127.0.0.1:${port}; root dav; auth_basic kiln; auth_basic_user_file users;
        dav_methods PUT; create_full_put_path on; client_max_body_size 0; } }`,
  );
  return start('nginx', ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], port);
}

export const MINIO_KEYS = { AWS_ACCESS_KEY_ID: 'kiln-test', AWS_SECRET_ACCESS_KEY: 'open/sesame+1' };

/** With one bucket, `assets`. */
export async function startMinio(folder) {
  const port = await freePort();
  mkdirSync(join(folder, 'assets'));
  const env = {
    MINIO_UPDATE: 'off',
    MINIO_BROWSER: 'off',
    MINIO_CALLHOME_ENABLE: 'off',
    MINIO_ROOT_USER: MINIO_KEYS.AWS_ACCESS_KEY_ID,
    MINIO_ROOT_PASSWORD: MINIO_KEYS.AWS_SECRET_ACCESS_KEY,
  };
  const ready = async () => {
    if (!(await fetch(`http://127.0.0.1:${port}/minio/health/cluster`)).ok) throw new Error('not ready');
  };
  return start(
    'minio',
    ['server', folder, '--address', `127.0.0.1:${port}`, '--certs-dir', join(folder, '.certs')],
    port,
    { env, ready },
  );
}
