import { request } from 'node:http';
import { onTestFinished, vi } from 'vitest';
import { serve, watch } from '../../dist/index.js';
import { createProject } from './project.js';

/** Retries an assertion until it holds. */
export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 15 });

async function start(launch, files, options) {
  const project = createProject(files);
  const seen = { changes: [], results: [], errors: [] };
  const live = await launch({
    cwd: project.root,
    jobs: 1,
    onChange: (change) => seen.changes.push(change),
    onResult: (result) => seen.results.push(result),
    onError: (error) => seen.errors.push(error),
    ...options,
  });
  onTestFinished(() => live.close());
  await live.idle();
  return { project, live, ...seen };
}

/** A watched project after its first build, with lists that gather what the watcher reports. */
export const watchProject = (files, options) => start(watch, files, options);

/** The same, served on a free port. */
export const serveProject = (files, options) => start(serve, files, { port: 0, ...options });

/** A request whose path and headers go as they are written, which `fetch` does not allow. */
export function ask(server, path, { body, ...options } = {}) {
  return new Promise((resolve, reject) => {
    const { hostname, port } = new URL(server.url);
    request({ hostname, port, path, agent: false, ...options }, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      resolve({ status: response.statusCode, headers: response.headers, text });
    })
      .on('error', reject)
      .end(body);
  });
}

export function saveSettings(server, key, edit, headers = { 'x-kiln-token': '' }) {
  const path = `/_kiln/api/settings?${new URLSearchParams({ key })}`;
  return ask(server, path, { method: 'POST', headers, body: JSON.stringify(edit) });
}
