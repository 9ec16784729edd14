import { spawn } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { PNG } from 'pngjs';
import { expect, onTestFinished, test } from 'vitest';
import { ask, eventually, saveSettings, serveProject } from '../../support/live.js';
import { CLI, createProject } from '../../support/project.js';
import { noiseSprite } from '../../support/sprites.js';

const FILES = { 'assets/é #1?.txt': '0123456789', 'assets/a.json': '1', 'secret.txt': 'secret' };
const ODD = `/assets/${encodeURIComponent('é #1?.txt')}`;
const MINIFY = { table: 'data', key: 'minify', value: true };

async function follow(server, query = '') {
  const stopper = new AbortController();
  onTestFinished(() => stopper.abort());
  const { body } = await fetch(`${server.url}_kiln/events${query}`, { signal: stopper.signal });
  let text = '';
  const write = (chunk) => {
    text += chunk;
  };
  body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write }))
    .catch(() => {});
  return () => [...text.matchAll(/event: change\ndata: (.*)\n/g)].map(([, data]) => JSON.parse(data));
}

test('outputs are served whole, by range, or not again', async () => {
  const { live } = await serveProject(FILES);
  const { text, headers } = await ask(live, ODD);
  expect(text).toBe('0123456789');
  expect(await ask(live, ODD, { headers: { 'if-none-match': headers.etag } })).toMatchObject({ status: 304 });
  const range = (bytes) => ask(live, ODD, { headers: { range: `bytes=${bytes}` } });
  expect(await range('2-4')).toMatchObject({ status: 206, text: '234', headers: { 'content-range': 'bytes 2-4/10' } });
  expect((await range('8-99')).text).toBe('89');
  expect((await range('-3')).text).toBe('789');
  expect((await range('10-')).status).toBe(416);
  expect((await ask(live, '/')).headers.location).toBe('/_kiln/');
});

test('nothing is served but what the build lists', async () => {
  const files = { ...FILES, 'assets/.env': 'secret', 'build/assets/notes.txt': 'secret', 'index.html': '<p>' };
  const { live, project } = await serveProject(files, { manual: true });
  await live.build();
  for (const path of ['assets/a.json', 'build/assets/a.json']) project.remove(path);
  symlinkSync(project.path('secret.txt'), project.path('build/assets/a.json'));
  symlinkSync(project.path('secret.txt'), project.path('assets/a.json'));
  for (const prefix of ['/', '/assets/', '/_kiln/', '/_kiln/source/', '/_kiln/output/', '/_kiln/picture/source/']) {
    const names = ['secret.txt', '../secret.txt', '..%2f..%2fsecret.txt', '..\\secret.txt', '../index.js', '%', '%00'];
    for (const name of [...names, '.env', 'notes.txt', 'a.json']) {
      expect((await ask(live, prefix + name)).status, prefix + name).toBe(404);
    }
  }
});

test('a foreign Host or Origin is refused', async () => {
  const { live, project } = await serveProject(FILES);
  const { port, origin } = new URL(live.url);
  const statusWith = async (headers) => (await ask(live, ODD, { headers })).status;
  expect(await statusWith({ host: `localhost:${port}` })).toBe(200);
  expect(await statusWith({ origin })).toBe(200);
  for (const host of ['other.test', `localhost.other.test:${port}`, `127.0.0.1.other.test:${port}`]) {
    expect(await statusWith({ host }), host).toBe(403);
  }
  for (const foreign of ['null', 'http://other.test', 'http://127.0.0.1']) {
    expect(await statusWith({ origin: foreign }), foreign).toBe(403);
    expect((await saveSettings(live, 'a.json', MINIFY, { origin: foreign, 'x-kiln-token': '' })).status).toBe(403);
  }
  expect((await saveSettings(live, 'a.json', MINIFY, {})).status).toBe(403);
  expect(project.exists('assets/a.json.import.toml')).toBe(false);
});

test('off loopback, a write needs the token, which only the printed link holds', async () => {
  const { live, project } = await serveProject({ ...FILES, 'index.html': '<p>' }, { host: '0.0.0.0' });
  const token = live.dashboardUrl.split('#token=')[1];
  for (const path of ['/', '/_kiln/', '/_kiln/api/catalog']) expect((await ask(live, path)).text).not.toContain(token);
  expect((await ask(live, ODD, { headers: { host: 'other.test' } })).status).toBe(403);
  for (const wrong of ['', 'guess']) {
    expect((await saveSettings(live, 'a.json', MINIFY, { 'x-kiln-token': wrong })).status).toBe(403);
  }
  expect(project.exists('assets/a.json.import.toml')).toBe(false);
  expect((await saveSettings(live, 'a.json', MINIFY, { 'x-kiln-token': token })).status).toBe(204);
});

test('change events reach those who listen, and those who come late', async () => {
  const { live, project } = await serveProject(FILES);
  const early = await follow(live);
  project.write({ 'assets/b.txt': 'b' });
  await eventually(() => expect(early()).toEqual([{ changed: ['b.txt'], removed: [] }]));
  project.remove('assets/a.json');
  await eventually(() => expect(early()[1]).toEqual({ changed: [], removed: ['a.json'] }));
  const late = await follow(live, '?since=1');
  await eventually(() => expect(late()).toEqual([{ changed: ['b.txt'], removed: ['a.json'] }]));
});

test('with no automatic builds, outputs are written only on request', async () => {
  const { live, project, results } = await serveProject(FILES, { manual: true });
  expect(project.outputs()).toEqual([]);
  expect(results.filter(({ cooked }) => cooked > 0)).toEqual([]);
  expect(JSON.parse((await ask(live, '/_kiln/api/catalog')).text).tiles).toMatchObject([{ type: 'unbuilt' }, {}]);
  await ask(live, '/_kiln/api/build', { method: 'POST', headers: { 'x-kiln-token': '' } });
  expect(project.outputs()).toHaveLength(2);
});

test('a thumbnail keeps the shape of its image', async () => {
  const { live } = await serveProject({ 'assets/wide.png': noiseSprite(1, 512, 64) });
  const { tiles } = JSON.parse((await ask(live, '/_kiln/api/catalog')).text);
  const png = Buffer.from(await (await fetch(new URL(tiles[0].preview.url, live.url))).arrayBuffer());
  expect(PNG.sync.read(png)).toMatchObject({ width: 256, height: 32 });
});

test('kiln serve says why it cannot start', async () => {
  const { live } = await serveProject(FILES);
  const project = createProject({ 'assets/a.json': '{' });
  const serve = (...args) => project.kiln('serve', '-j1', ...args);
  expect(serve('--port', 'x').status).toBe(2);
  expect(serve('--port', '0', '--build')).toMatchObject({ status: 1, stderr: expect.stringContaining('a.json') });
  const taken = serve('--port', new URL(live.url).port, '--no-auto-build');
  expect(taken).toMatchObject({ status: 1, stderr: expect.stringContaining('it is in use') });
});

test('kiln run serves the packaged site, and nothing beside it', async () => {
  const project = createProject({ ...FILES, 'index.html': '<p>played' });
  const child = spawn(process.execPath, [CLI, 'run', '-j1'], { cwd: project.root });
  onTestFinished(() => child.kill());
  let said = '';
  child.stderr.on('data', (text) => {
    said += text;
  });
  await eventually(() => expect(said).toMatch(/playing at \S+ /));
  const site = { url: /playing at (\S+)/.exec(said)[1] };
  expect(await ask(site, '/')).toMatchObject({
    text: expect.stringContaining('played'),
    headers: { 'content-type': 'text/html' },
  });
  expect((await ask(site, ODD)).text).toBe('0123456789');
  expect((await ask(site, '/../../secret.txt')).status).toBe(404);
});
