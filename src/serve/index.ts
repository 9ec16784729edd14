import type { ServeOptions, Server } from './server.ts';
import type { Watcher, WatchOptions } from './watcher.ts';

export type { ServeOptions, Server, Watcher, WatchOptions };

/**
 * Builds a project, and again whenever its files change. Errors go to `onError` or `onResult`, and watching goes on.
 *
 * @example
 * const watcher = await watch({ cwd: 'my-game', onChange: ({ changed }) => console.log(changed) });
 * await watcher.close();
 */
export async function watch(options: WatchOptions = {}): Promise<Watcher> {
  return (await import('./live-build.ts')).LiveBuild.start(options);
}

/**
 * Watches a project, and serves its game, its assets and the dashboard.
 *
 * @example
 * const { url, close } = await serve({ cwd: 'my-game', port: 0 });
 */
export async function serve(options: ServeOptions = {}): Promise<Server> {
  return (await import('./server.ts')).serve(options);
}
