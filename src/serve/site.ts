import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { basename } from 'node:path';
import type { Diagnostic } from '../base/errors.ts';
import { once } from '../base/once.ts';
import { packageFile } from '../base/package-file.ts';
import { javascript } from '../base/template.ts';
import { hostOf, isLoopback, pathOf, Refusal } from '../targets/web/http.ts';
import { sendAsset } from './asset-files.ts';
import { EventStream } from './event-stream.ts';
import { LiveBuild } from './live-build.ts';
import { KILN_PATH, type Status } from './protocol.ts';
import type { Snapshot, WatchOptions } from './watcher.ts';

export interface SiteOptions extends WatchOptions {
  /** The URL path of the outputs, with a `/` at each end. */
  assetsPath: string;
  /** Whether other machines can reach the server. */
  exposed: boolean;
  /** The game as it now is, if one is served. */
  game(): { path: string; stamp?: string; error?: Diagnostic } | undefined;
}

const ERRORS_SENT = 20;
const clientCode = once(() => readFileSync(packageFile('dist/dashboard/client.js'), 'utf8'));

/** The outputs, the events and the dashboard: all that `kiln serve` and the Vite plugin share. */
export class Site {
  readonly options: SiteOptions;
  readonly #events = new EventStream();
  readonly #token = randomUUID();
  readonly #instance = randomUUID();
  #live?: LiveBuild;
  #revision = 0;
  #shown: unknown[] = [];

  private constructor(options: SiteOptions) {
    this.options = options;
  }

  /** `onState` is called whenever the project may have been opened again. */
  static async start(options: SiteOptions, onState?: (site: Site) => void): Promise<Site> {
    const site = new Site(options);
    const onChange: WatchOptions['onChange'] = (change) => {
      site.#events.sendChange(change);
      site.announce();
      options.onChange?.(change);
    };
    site.#live = await LiveBuild.start({ ...options, onChange }, () => {
      onState?.(site);
      site.announce();
    });
    site.announce();
    return site;
  }

  get live(): LiveBuild {
    return this.#live as LiveBuild;
  }

  get name(): string {
    const config = this.live.project?.config;
    return config ? (config.package.name ?? basename(config.root)) : 'Kiln';
  }

  get diagnostics(): Diagnostic[] {
    const error = this.options.game()?.error;
    return error ? [error, ...this.live.diagnostics] : this.live.diagnostics;
  }

  /** The dashboard's path, with the token if saving needs it. */
  get dashboardPath(): string {
    return this.options.exposed ? `${KILN_PATH}#token=${this.#token}` : KILN_PATH;
  }

  #status(): Status {
    const errors = this.diagnostics.filter(({ severity }) => severity === 'error');
    return {
      busy: this.live.busy,
      version: this.#events.version,
      revision: this.#revision,
      page: this.#instance + (this.options.game()?.stamp ?? ''),
      errors: errors.slice(0, ERRORS_SENT),
      errorCount: errors.length,
    };
  }

  /** Tells the pages how things stand. */
  announce(): void {
    const shown = [this.live.diagnostics, this.options.game()?.error];
    if (shown.some((part, index) => part !== this.#shown[index])) this.#revision++;
    this.#shown = shown;
    this.#events.sendStatus(this.#status());
  }

  /** JavaScript that must run in the game's page before its own. */
  prelude(): string {
    const { version, page } = this.#status();
    const settings = javascript({ assetsPath: this.options.assetsPath, version, page });
    return `{${clientCode().replace(/^("use strict";)?var /, 'const ')}kilnClient.connect(${settings})}`;
  }

  /** The latest build. It waits for the first. */
  async snapshot(): Promise<Snapshot> {
    if (!this.live.latest) await this.live.idle();
    if (!this.live.latest) throw new Refusal(503, 'the project could not be built');
    return this.live.latest;
  }

  /** Refuses a request to change something, unless it is from this machine or has the token. */
  authorize(request: IncomingMessage): void {
    // Neither a form nor a plain request from another site can set this header.
    const given = request.headers['x-kiln-token'];
    const isLocal = !this.options.exposed && isLoopback(hostOf(request));
    if (given === undefined || (!isLocal && given !== this.#token)) {
      throw new Refusal(403, 'to make changes, open the dashboard by the link that the server printed');
    }
  }

  owns(request: IncomingMessage): boolean {
    const path = pathOf(request);
    return `${path}/`.startsWith(KILN_PATH) || path.startsWith(this.options.assetsPath);
  }

  /** Answers a request that it `owns`. */
  readonly handle = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const path = pathOf(request);
    const { assetsPath } = this.options;
    if (path === `${KILN_PATH}events`) this.#events.add(response);
    else if (path.startsWith(assetsPath)) {
      await sendAsset(response, await this.snapshot(), 'output', path.slice(assetsPath.length));
    } else await (await import('./dashboard-routes.ts')).answerDashboard(this, request, response);
  };

  async close(): Promise<void> {
    this.#events.close();
    await this.live.close();
  }
}
