import { cpSync } from 'node:fs';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { createProject, temporaryFolder } from '../../support/project.js';
import { shared } from '../../support/system.js';
import { snapshot } from '../../unit/build/fixtures.js';
import { MINIO_KEYS, startMinio, startNginx } from './services.js';

afterEach(() => vi.unstubAllEnvs());

function checkout(cacheTable) {
  const project = createProject({
    'kiln.toml': `[texture]\ncompression = "bc7"\neffort = "best"\nmax_size = 256\n[mesh]\ncompression = "meshopt"\n[cache]\n${cacheTable}`,
  });
  cpSync(shared('corpus/game3d/characters/Fox'), project.path('assets'), { recursive: true });
  return project;
}

const SERVERS = {
  nginx: {
    start: startNginx,
    table: (port) => `remote = "http://127.0.0.1:${port}/kiln"`,
    good: { KILN_CACHE_USER: 'team', KILN_CACHE_PASSWORD: 'open-sesame' },
    bad: { KILN_CACHE_PASSWORD: 'wrong-sesame' },
    refusal: /401/,
  },
  MinIO: {
    start: startMinio,
    table: (port) => `remote = "s3://assets/my game+é"\nendpoint = "http://127.0.0.1:${port}"`,
    good: MINIO_KEYS,
    bad: { AWS_SECRET_ACCESS_KEY: 'wrong-sesame' },
    refusal: /SignatureDoesNotMatch/,
  },
};

test.each(Object.keys(SERVERS))(
  '%s serves a fresh checkout; a wrong secret or a dead server costs one warning',
  async (name) => {
    const { start, table, good, bad, refusal } = SERVERS[name];
    const server = await start(temporaryFolder());
    onTestFinished(() => server.stop());
    const setEnvironment = (values) => Object.entries(values).map(([key, value]) => vi.stubEnv(key, value));
    const build = (extra = '') => {
      const project = checkout(`${table(server.port)}\n${extra}`);
      return { ...project.build(), files: snapshot(project.path('build/assets')) };
    };

    setEnvironment(good);
    const { cooked, files, diagnostics } = build('write = true');
    expect([cooked, diagnostics]).toEqual([2, []]);
    expect(build()).toMatchObject({ cooked: 0, restored: 2, diagnostics: [], files });

    setEnvironment(bad);
    const refused = build();
    expect(refused).toMatchObject({ cooked: 2, diagnostics: [{ message: expect.stringMatching(refusal) }], files });
    expect(JSON.stringify(refused)).not.toContain('sesame');

    await server.stop();
    expect(build()).toMatchObject({
      cooked: 2,
      diagnostics: [{ message: expect.stringContaining('ECONNREFUSED') }],
      files,
    });
  },
);
