import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import { confine, notFound, sendFile } from '../targets/web/http.ts';
import type { Snapshot } from './live-build.ts';

export type Side = 'source' | 'output';

/** Only what the build lists can be named, so a path never reaches the disk as the client wrote it. */
export function locateAsset({ project, result }: Snapshot, side: Side, path: string): Promise<string> {
  const { outputDir, mounts } = project.config;
  const file = side === 'source' ? result.sources.get(path)?.file : result.outputs.has(path) && join(outputDir, path);
  if (!file) throw notFound();
  return confine(file, side === 'source' ? mounts.map(({ folder }) => folder) : [outputDir]);
}

export async function sendAsset(response: ServerResponse, snapshot: Snapshot, side: Side, path: string): Promise<void> {
  // An SVG or HTML asset that is opened as a page runs no script, and has no part in this origin.
  response.setHeader('content-security-policy', 'sandbox');
  await sendFile(response, await locateAsset(snapshot, side, path));
}
