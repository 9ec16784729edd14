import { join } from 'node:path';
import { sha256 } from '../../base/hash.ts';
import { fillTemplate, javascript } from '../../base/template.ts';
import { LOOSE_FOLDER, staysLoose } from '../assets.ts';
import { entryFile } from '../entry.ts';
import type { System } from '../executable.ts';
import { filesBelow, merge, under, without } from '../files.ts';
import { applicationId } from '../identity.ts';
import type { Setup } from '../target.ts';
import { findPeer, pathOf } from '../toolchain/find.ts';
import { mediaTypeOf } from '../web/media-types.ts';
import { buildSite } from '../web/site.ts';
import { besideExecutable, type Program } from './app.ts';
import { bunTools, compileProgram, stageProgram } from './bun.ts';

/** Below the ports that systems hand out by themselves. */
const PORTS = { first: 20_000, count: 12_000 };

function findWebview(setup: Setup) {
  return findPeer(setup, 'webview-bun', 'run: npm install --save-dev webview-bun@2.4.0');
}

/** Saved games belong to an origin, so a game asks for the same port on every start. */
function portOf(setup: Setup): number {
  return PORTS.first + (Number.parseInt(sha256(applicationId(setup)).slice(0, 8), 16) % PORTS.count);
}

/** The web build in a window of the system's own web view, in one executable. */
export function windowProgram(system: System): Program {
  return {
    summary: 'one executable that opens a window, made with Bun',
    tools: (setup) => [...bunTools(setup, system), findWebview(setup)],
    before: (setup) => void entryFile(setup),
    async pack(context) {
      const loose = staysLoose(context);
      const site = await buildSite({ ...context, embedded: false }, loose);
      if (!context.compiles) return site;
      const isOutside = (path: string) => loose && path.startsWith(`${LOOSE_FOLDER}/`);
      const inside = [...without(site, isOutside)];
      const { window_width, window_height } = context.config.package;
      const server = fillTemplate('desktop/server.js.in', {
        IMPORTS: inside
          .map((_, index) => `import file${index} from './site/${index}.bin' with { type: 'file' };`)
          .join('\n'),
        INSIDE: inside.map(([path], index) => `[${javascript(path)}, file${index}]`).join(', '),
        TYPES: javascript([...site.keys()].map((path) => [path, mediaTypeOf(path)])),
        FOLDER: javascript(besideExecutable(system, '')),
        PORT: portOf(context),
      });
      const main = fillTemplate('desktop/window.js.in', {
        TITLE: javascript(context.name),
        WIDTH: window_width,
        HEIGHT: window_height,
        DEV: javascript(context.dev),
      });
      const program = merge(
        new Map(inside.map(([, content], index) => [`site/${index}.bin`, content])),
        new Map(Object.entries({ 'main.js': main, 'server.js': server })),
        ...['src', 'build'].map((name) =>
          under(`webview/${name}`, filesBelow(join(pathOf(findWebview(context)), name))),
        ),
      );
      await stageProgram(context, program);
      return without(site, (path) => !isOutside(path));
    },
    compile: (context) => compileProgram(context, system, ['./main.js', './server.js'], true),
  };
}
