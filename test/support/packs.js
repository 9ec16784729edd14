import { createCipheriv } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createProject } from './project.js';

export const inputsOf = (files) => Object.entries(files).map(([path, data]) => ({ path, bytes: Buffer.from(data) }));

/** Seeded bytes that do not compress. */
export function noise(size, seed = 0) {
  const key = Buffer.alloc(16);
  key.writeUInt32LE(seed);
  return createCipheriv('aes-128-ctr', key, Buffer.alloc(16)).update(Buffer.alloc(size));
}

/** Seeded text that compresses but does not repeat. */
export const prose = (size, seed = 0) =>
  Buffer.from(
    noise(Math.ceil(size / 2), seed)
      .toString('hex')
      .slice(0, size),
  );

/**
 * A finished build, made without any plugin. `assets` maps a key to `{ files: { path: data }, dependencies, meta }`.
 * It has what `packBuild` takes, and the `project` that holds it.
 */
export function fakeBuild(assets) {
  const describe = ({ files, dependencies = [], meta = {} }) => ({
    type: 'file',
    files: Object.keys(files),
    dependencies,
    meta,
  });
  const manifest = {
    version: 1,
    assets: Object.fromEntries(Object.entries(assets).map(([key, asset]) => [key, describe(asset)])),
  };
  const files = [
    ['kiln-manifest.json', JSON.stringify(manifest)],
    ...Object.values(assets).flatMap((asset) => Object.entries(asset.files)),
  ];
  const project = createProject(Object.fromEntries(files.map(([path, data]) => [`build/assets/${path}`, data])));
  return { ok: true, manifest, outputs: new Map(), outputDir: project.path('build/assets'), project };
}

/** Two levels that share a texture, and a few assets in no group. */
export const GAME = {
  'hello.txt': { files: { 'hello.txt': 'hello '.repeat(100) } },
  'ui/é #1%.tga': { files: { 'ui/é #1%.png': 'main', 'ui/é #1%_mip1.png': 'mip' }, meta: { width: 2 } },
  'levels/1.lvl': { files: { 'levels/1.json': '{"level":1}' }, dependencies: ['stone.png', 'grass.png'] },
  'levels/2.lvl': { files: { 'levels/2.json': '{"level":2}' }, dependencies: ['stone.png'] },
  'stone.png': { files: { 'stone.webp': noise(100_000, 1) } },
  'grass.png': { files: { 'grass.webp': noise(100_000, 2) } },
  'music.ogg': { files: { 'music.ogg': noise(500_000, 3) } },
};
export const GROUPS = { one: ['levels/1.lvl'], two: ['levels/2.lvl'] };

/** A static host on loopback that counts its `requests` and the bytes `sent`. `announce` sends an event on /events. */
export async function staticHost(folder, { ranges = true } = {}) {
  const listeners = [];
  const host = {
    requests: 0,
    sent: 0,
    listeners,
    announce: (change) =>
      listeners.map((response) => response.write(`event: change\ndata: ${JSON.stringify(change)}\n\n`)),
  };
  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url, 'http://localhost').pathname);
    if (path === '/events') {
      listeners.push(response.writeHead(200, { 'content-type': 'text/event-stream' }));
      return response.flushHeaders();
    }
    let body;
    try {
      body = readFileSync(join(folder, path));
    } catch {
      return response.writeHead(404).end();
    }
    const [, first, last] = (ranges && request.headers.range?.match(/(\d+)-(\d+)/)) || [];
    const part = first ? body.subarray(+first, +last + 1) : body;
    host.requests++;
    host.sent += part.length;
    response.setHeader(
      'content-type',
      { '.html': 'text/html', '.js': 'text/javascript' }[extname(path)] ?? 'application/octet-stream',
    );
    if (first) response.setHeader('content-range', `bytes ${first}-${+first + part.length - 1}/${body.length}`);
    response.writeHead(first ? 206 : 200).end(part);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => server.close().closeAllConnections());
  host.origin = `http://127.0.0.1:${server.address().port}`;
  return host;
}
