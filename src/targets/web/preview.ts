import { HOST } from '../executable.ts';
import { filesBelow } from '../files.ts';
import type { LaunchContext } from '../target.ts';
import { runTool } from '../toolchain/run.ts';
import { listen, notFound, pathOf, sendFile } from './http.ts';

const OPENERS = { linux: ['xdg-open'], macos: ['open'], windows: ['rundll32', 'url.dll,FileProtocolHandler'] };

/** Serves a site to this machine alone until the process is stopped. On a terminal, it also opens the browser. */
export async function previewSite(context: LaunchContext): Promise<void> {
  const files = filesBelow(context.outputDir);
  const { url } = await listen(async (request, response) => {
    const content = files.get(pathOf(request).slice(1) || 'index.html');
    if (!content) throw notFound();
    await sendFile(response, content.file);
  });
  context.say(`playing at ${url} (Ctrl-C stops)`);
  if (process.stderr.isTTY) runTool(context, [...OPENERS[HOST], url]).catch(() => context.say('open it in a browser'));
  await new Promise(() => {});
}
