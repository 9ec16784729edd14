import { posix } from 'node:path';
import type { Logger, Plugin, ResolvedConfig } from 'vite';
import { type Diagnostic, formatDiagnostic, KilnError } from '../base/errors.ts';
import { isSafePath } from '../base/paths.ts';
import { javascript } from '../base/template.ts';
import { type ProjectOptions, withProject } from '../project/project.ts';
import { cookedFiles } from '../targets/assets.ts';
import { readContent } from '../targets/files.ts';
import { isLoopback, respond } from '../targets/web/http.ts';
import { Site } from './site.ts';

export interface ViteOptions extends Pick<ProjectOptions, 'cwd' | 'config' | 'profile' | 'preset' | 'jobs'> {
  /** The folder of the site in which the assets are served and shipped. Defaults to `kiln`. */
  folder?: string;
}

function log(logger: Logger, diagnostics: Diagnostic[]): void {
  for (const diagnostic of diagnostics) {
    logger[diagnostic.severity === 'error' ? 'error' : 'warn'](`[kiln] ${formatDiagnostic(diagnostic)}`);
  }
}

/**
 * Cooks a Vite project's assets: with hot reload under `vite`, and into the site under `vite build`.
 *
 * @example
 * import kiln from 'kiln-pipeline/vite';
 * export default { plugins: [kiln()] };
 */
export function kiln({ folder = 'kiln', ...options }: ViteOptions = {}): Plugin {
  if (!isSafePath(folder)) throw new KilnError(`"${folder}" cannot be the assets' folder; use a name such as "kiln"`);
  let vite: ResolvedConfig;
  let site: Site | undefined;
  const projectOptions = () => ({ ...options, cwd: options.cwd ?? vite.root });

  function shippedPrelude(page: string): string {
    const base = vite.base.startsWith('.') ? `${posix.relative(posix.dirname(page), '/') || '.'}/` : vite.base;
    return `globalThis.KILN_ASSETS=${javascript({ sources: [`${base}${folder}/`] })}`;
  }

  return {
    name: 'kiln',
    // Vitest reads the same config.
    apply: (_, { mode }) => mode !== 'test',
    configResolved(config) {
      vite = config;
    },

    async configureServer(server) {
      const { logger, base } = vite;
      const { host = false, middlewareMode } = vite.server;
      const started = await Site.start({
        ...projectOptions(),
        assetsPath: `${base}${folder}/`,
        exposed: !!middlewareMode || (typeof host === 'string' ? !isLoopback(host) : host),
        game: () => ({ path: base }),
        onResult: ({ diagnostics }) => log(logger, diagnostics),
        onError: (diagnostic) => log(logger, [diagnostic]),
      });
      site = started;
      const config = started.live.project?.config;
      if (config) server.watcher.unwatch([config.cacheDir, config.outputDir]);
      server.middlewares.use((request, response, next) =>
        started.owns(request) ? respond(request, response, started.handle) : next(),
      );
      // One plugin object may outlive its server: Vite starts the next before it closes the last.
      const { close, printUrls } = server;
      server.close = () => started.close().then(close);
      server.printUrls = () => {
        printUrls();
        const [url] = [...(server.resolvedUrls?.local ?? []), ...(server.resolvedUrls?.network ?? [])];
        if (url) logger.info(`  ➜  Kiln:    ${new URL(started.dashboardPath, url)}`);
      };
    },

    transformIndexHtml: {
      order: 'post',
      handler: (_, { path }) => [
        { tag: 'script', children: site?.prelude() ?? shippedPrelude(path), injectTo: 'head-prepend' },
      ],
    },

    async generateBundle() {
      if (vite.build.ssr) return;
      await withProject(projectOptions(), (project) =>
        project.withBuild({}, async (build) => {
          const errors = build.diagnostics.filter(({ severity }) => severity === 'error');
          if (errors.length > 0) this.error(errors.map(formatDiagnostic).join('\n'));
          log(vite.logger, build.diagnostics);
          for (const [path, content] of cookedFiles({ build, config: project.config })) {
            this.emitFile({ type: 'asset', fileName: `${folder}/${path}`, source: readContent(content) });
          }
        }),
      );
    },
  };
}
