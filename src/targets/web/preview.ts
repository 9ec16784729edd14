import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { unescape as decodeUrl } from 'node:querystring';
import { pipeline } from 'node:stream';
import { HOST } from '../executable.ts';
import { filesBelow } from '../files.ts';
import type { LaunchContext } from '../target.ts';
import { runTool } from '../toolchain/run.ts';
import { mediaTypeOf } from './media-types.ts';

const OPENERS = { linux: ['xdg-open'], macos: ['open'], windows: ['rundll32', 'url.dll,FileProtocolHandler'] };

/** Serves a site to this machine alone until the process is stopped. On a terminal, it also opens the browser. */
export async function previewSite(context: LaunchContext): Promise<void> {
  const files = filesBelow(context.outputDir);
  const server = createServer((request, response) => {
    const path = decodeUrl((request.url ?? '').replace(/^\/|\?.*/g, '')).normalize() || 'index.html';
    // Another site's name that has been pointed at this machine gets nothing.
    const isOurs = /^(127\.0\.0\.1|localhost):\d+$/.test(request.headers.host ?? '');
    const content = isOurs ? files.get(path) : undefined;
    response.writeHead(content ? 200 : 404, { 'content-type': mediaTypeOf(path), 'cache-control': 'no-store' });
    if (content) pipeline(createReadStream(content.file), response, () => {});
    else response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  context.say(`playing at ${url} (Ctrl-C stops)`);
  if (process.stderr.isTTY) runTool(context, [...OPENERS[HOST], url]).catch(() => context.say('open it in a browser'));
  await once(server, 'close');
}
