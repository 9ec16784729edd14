import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import { confine, notFound, sendFile } from '../targets/web/http.ts';
import type { Snapshot } from './watcher.ts';

export type Side = 'source' | 'output';

/** Only what the build lists can be named, so a path never reaches the disk as the client wrote it. */
export function locateAsset({ project, result }: Snapshot, side: Side, path: string): Promise<string> {
  const { outputDir, mounts } = project.config;
  const file = side === 'source' ? result.sources.get(path)?.file : result.outputs.has(path) && join(outputDir, path);
  if (!file) throw notFound();
  return confine(file, side === 'source' ? mounts.map(({ folder }) => folder) : [outputDir]);
}

/** An SVG or HTML file that is opened as a page then runs no script, and has no part in this origin. */
export function disarm(response: ServerResponse, path: string): void {
  // A script is never run by being opened, and the policy would break it as a worker.
  if (!/\.m?js$/i.test(path)) response.setHeader('content-security-policy', 'sandbox');
}

export async function sendAsset(response: ServerResponse, snapshot: Snapshot, side: Side, path: string): Promise<void> {
  disarm(response, path);
  await sendFile(response, await locateAsset(snapshot, side, path));
}
