import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sha256 } from '../../../src/base/hash.ts';
import { SharedCache } from '../../../src/cache/remote/shared-cache.ts';
import { seal, unseal } from '../../../src/cache/store.ts';
import { createProject, listFiles, temporaryFolder } from '../../support/project.js';
import { snapshot, startKiln } from '../build/fixtures.js';
import { runsOf, teamProject } from './fixtures.js';

function warmFolder() {
  const folder = temporaryFolder();
  const table = `remote = ${JSON.stringify(folder)}`;
  const first = createProject(teamProject(`${table}\nwrite = true`));
  first.build();
  return { folder, table, expected: snapshot(first.path('build/assets')) };
}

async function buildAgainst(handler, table, count) {
  const server = createServer(handler);
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => server.close().closeAllConnections());
  const project = createProject(teamProject(table(`127.0.0.1:${server.address().port}`), count));
  const { status, stdout, stderr } = await startKiln(project, '--json').exited;
  return { project, status, printed: stdout + stderr, ...JSON.parse(stdout) };
}

test('a fresh checkout takes costly jobs from the remote, cooks cheap ones, and writes nothing back', () => {
  const { folder, table, expected } = warmFolder();
  const entries = listFiles(folder);
  const fresh = createProject(teamProject(table));
  expect(fresh.build()).toMatchObject({ restored: 3, cooked: 1, diagnostics: [] });
  expect([snapshot(fresh.path('build/assets')), runsOf(fresh)]).toEqual([expected, []]);
  fresh.write({ 'assets/renamed.slow': 'text 0', 'assets/new.slow': 'new' });
  fresh.build();
  expect([runsOf(fresh), listFiles(folder)]).toEqual([['new'], entries]);
});

test("a teammate's product is not used when a file that it read differs", () => {
  const fresh = createProject({ ...teamProject(warmFolder().table), 'assets/suffix.txt': '!' });
  fresh.build();
  expect(String(fresh.output('0.out'))).toBe('TEXT 0!');
});

const forge = (change) => (key, bytes) => {
  const { value } = unseal(key, bytes);
  if (value.product) change(value);
  return Buffer.concat(seal(key, value));
};

test.each([
  ['flipped bits', (_, bytes) => bytes.map((byte, at) => (at === bytes.length - 9 ? byte ^ 1 : byte))],
  ['cut entries', (_, bytes) => bytes.subarray(0, 20)],
  [
    'a path that leaves the output folder',
    forge(({ product }) => (product.entry.files[0] = product.outputs[0][0] = '../../escaped')),
  ],
  ['contents that differ from their hash', forge((value) => (value.contents[0] = Buffer.from('WRONG!')))],
])('a remote with %s costs one warning', (_, damage) => {
  const { folder, table, expected } = warmFolder();
  for (const file of listFiles(folder).map((path) => join(folder, path)))
    writeFileSync(file, damage(basename(file), readFileSync(file)));
  const fresh = createProject(teamProject(table));
  expect(fresh.build().diagnostics).toEqual([
    { severity: 'warning', file: '', message: expect.stringContaining('damaged entries') },
  ]);
  expect([snapshot(fresh.path('build/assets')), fresh.exists('escaped')]).toEqual([expected, false]);
  expect(fresh.build().diagnostics).toEqual([]);
});

test.each([
  ['never answers', () => {}, /did not answer in 0.5 s/],
  ['hangs up', (request) => request.socket.destroy(), /ECONNRESET/],
  ['fails', (_, response) => response.writeHead(503).end(), /GET with 503/],
  [
    'trickles',
    (_, response) =>
      response.on(
        'close',
        clearInterval.bind(
          null,
          setInterval(() => response.write('x'), 50),
        ),
      ),
    /too slow/,
  ],
  ['redirects', (_, response) => response.writeHead(302, { location: '/elsewhere' }).end(), /GET with 302/],
])(
  'a server that %s costs one warning and a bounded number of requests, and no secret is shown',
  async (_, handler, cause) => {
    vi.stubEnv('KILN_CACHE_TOKEN', 'token-secret');
    onTestFinished(() => vi.unstubAllEnvs());
    const seen = [];
    const table = (host) =>
      `remote = "http://me:url-secret@${host}/cache?key=query-secret"\nwrite = true\ntimeout = 0.5`;
    const result = await buildAgainst(
      (request, response) => seen.push(request.headers.authorization) && handler(request, response),
      table,
      100,
    );
    expect(result).toMatchObject({ status: 0, cooked: 101, diagnostics: [{ message: expect.stringMatching(cause) }] });
    expect(seen.length).toBeLessThanOrEqual(16 * 4);
    expect(new Set(seen)).toEqual(new Set(['Bearer token-secret']));
    expect(result.printed + result.project.output('kiln-manifest.json')).not.toContain('secret');
  },
);

test("S3 requests are retried after SlowDown, and signed again by the server's clock when ours is off", async () => {
  vi.stubEnv('AWS_ACCESS_KEY_ID', 'id');
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'secret');
  onTestFinished(() => vi.unstubAllEnvs());
  const tried = new Set();
  const stored = [];
  const handler = async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    const fail = (status, code) =>
      response.writeHead(status, { date: 'Mon, 01 Jan 2035 12:00:00 GMT' }).end(`<Error><Code>${code}</Code></Error>`);
    if (!request.headers['x-amz-date'].startsWith('20350101')) return fail(403, 'RequestTimeTooSkewed');
    if (request.method === 'GET') return fail(404, 'NoSuchKey');
    if (!tried.has(request.url)) return tried.add(request.url) && fail(503, 'SlowDown');
    stored.push(request.headers['x-amz-content-sha256'] === sha256(body) && request.url.startsWith('/bucket/team/'));
    response.end();
  };
  const result = await buildAgainst(
    handler,
    (host) => `remote = "s3://bucket/team"\nendpoint = "http://${host}"\nwrite = true`,
    1,
  );
  expect([result.diagnostics, stored]).toEqual([[], [true, true, true]]);
});

test('--queue without a writable shared cache is refused by name', () => {
  const { status, stderr } = createProject(teamProject('')).kiln('--queue', 'redis://127.0.0.1:1');
  expect([status, stderr]).toEqual([1, expect.stringContaining('[cache] remote and write = true')]);
});

test('a result that has left the local cache before its upload is not shared', async () => {
  const put = vi.fn();
  const shared = new SharedCache({ name: 'test', put }, { write: true, timeout: 5 });
  expect([await shared.put('gone', () => undefined), await shared.put('here', () => 0)]).toEqual([false, true]);
  expect(put.mock.calls.map(([key]) => key)).toEqual(['here']);
});
