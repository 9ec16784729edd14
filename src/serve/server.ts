import type { ServerResponse } from 'node:http';
import { networkInterfaces } from 'node:os';
import { type Diagnostic, KilnError, UsageError } from '../base/errors.ts';
import { LOOSE_FOLDER } from '../targets/assets.ts';
import { isOnDisk, readContent } from '../targets/files.ts';
import { type Handler, isLoopback, listen, notFound, pathOf, send, sendFile } from '../targets/web/http.ts';
import { disarm } from './asset-files.ts';
import { Game, isWebGame, PRELUDE_MARK } from './game.ts';
import { KILN_PATH } from './protocol.ts';
import { Site } from './site.ts';
import type { Watcher, WatchOptions } from './watcher.ts';

export interface ServeOptions extends WatchOptions {
  /** Defaults to 127.0.0.1. */
  host?: string;
  /** 0 is any free port. Defaults to the first free one from 8000. */
  port?: number;
  /** Builds before listening, and throws if the build fails. */
  buildFirst?: boolean;
}

export interface Server extends Watcher {
  /** The game, or with none a way to the dashboard. */
  url: string;
  /** Off loopback, it holds the token that saving needs. */
  dashboardUrl: string;
  /** Where other machines find the server, when it listens on every address. */
  networkUrls: string[];
  hasGame: boolean;
}

const USUAL_PORTS = Array.from({ length: 20 }, (_, step) => 8000 + step);
const PAGE = 'index.html';
/** Shows the error while the game has never bundled. */
const EMPTY_PAGE = `<!doctype html><meta charset="utf-8"><title>Kiln</title><script>${PRELUDE_MARK}</script>`;

function networkUrlsOf(host: string, url: string): string[] {
  if (!['0.0.0.0', '::'].includes(host)) return [];
  return Object.values(networkInterfaces())
    .flatMap((addresses = []) => addresses.filter(({ family, internal }) => family === 'IPv4' && !internal))
    .map(({ address }) => `http://${address}:${new URL(url).port}/`);
}

async function sendGameFile(response: ServerResponse, site: Site, game: Game, name: string): Promise<void> {
  const content = game.files.get(name);
  if (name === PAGE) {
    const html = content ? readContent(content).toString() : EMPTY_PAGE;
    send(
      response,
      PAGE,
      html.replace(PRELUDE_MARK, () => site.prelude()),
    );
  } else if (content === undefined) throw notFound();
  else {
    // A file that the page names may well be an asset. Pages from [package] include are the game's own code.
    if (!isOnDisk(content) || !/\.html$/i.test(name)) disarm(response, name);
    if (isOnDisk(content)) await sendFile(response, content.file);
    else send(response, name, readContent(content));
  }
}

export async function serve(options: ServeOptions): Promise<Server> {
  const { host = '127.0.0.1', port } = options;
  if (port !== undefined && !(Number.isInteger(port) && port >= 0 && port <= 65535)) {
    throw new UsageError('the port must be a whole number from 0 to 65535');
  }
  if (host === '') throw new UsageError('the host is empty; 0.0.0.0 stands for every address');
  let game: Game | undefined;

  function followProject(site: Site): void {
    const config = site.live.project?.config;
    if (game?.config === config) return;
    const onBundled = (error?: Diagnostic) => {
      if (error) options.onError?.(error);
      site.announce();
    };
    const earlier = game;
    earlier?.close();
    game = config && isWebGame(config) ? new Game(config, onBundled) : undefined;
    // A change of config reloads the page only if the page comes out different.
    if (game && earlier) [game.files, game.stamp] = [earlier.files, earlier.stamp];
  }

  const site = await Site.start(
    {
      ...options,
      assetsPath: `/${LOOSE_FOLDER}/`,
      exposed: !isLoopback(host),
      game: () => game && { path: '/', stamp: game.stamp, error: game.error },
    },
    followProject,
  );

  const handle: Handler = async (request, response) => {
    const name = pathOf(request).slice(1) || PAGE;
    if (site.owns(request) && !game?.files.has(name)) return site.handle(request, response);
    followProject(site);
    await game?.ready;
    if (game) await sendGameFile(response, site, game, name);
    else if (name === PAGE) response.writeHead(302, { location: KILN_PATH }).end();
    else throw notFound();
  };
  const stop = () => site.close().then(() => game?.close());

  try {
    followProject(site);
    if (options.buildFirst) {
      await (options.manual ? site.live.build() : site.live.idle());
      if (site.live.diagnostics.some(({ severity }) => severity === 'error')) {
        throw new KilnError('the build failed, so the server was not started');
      }
    }
    const { url, close } = await listen(handle, host, port === undefined ? USUAL_PORTS : [port]);
    return {
      url,
      dashboardUrl: new URL(site.dashboardPath, url).href,
      networkUrls: networkUrlsOf(host, url),
      hasGame: game !== undefined,
      idle: () => site.live.idle(),
      build: () => site.live.build(),
      close: () => stop().then(close),
    };
  } catch (error) {
    await stop();
    throw error;
  }
}
