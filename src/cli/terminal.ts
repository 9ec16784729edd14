import { uptime } from '../base/clock.ts';
import { type BuildEvent, type BuildResult, type Diagnostic, formatDiagnostic } from '../index.ts';

const DIAGNOSTICS_SHOWN = 8;
const BAR_WIDTH = 24;
const BAR_INTERVAL_MS = 80;
const LINE_INTERVAL_MS = 2000;

/** File names are shown as text: their control characters must not drive the terminal. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

/** All of the CLI's output. Results go to stdout; progress and messages go to stderr. */
export class Terminal {
  readonly json: boolean;
  readonly verbose: boolean;
  readonly #quiet: boolean;
  readonly #streams = new Set<NodeJS.WriteStream>();
  #barShown = false;
  #lastProgress = uptime();

  constructor(options: { json?: boolean; verbose?: boolean; quiet?: boolean }) {
    this.json = options.json ?? false;
    this.verbose = options.verbose ?? false;
    this.#quiet = options.quiet ?? false;
  }

  #write(stream: NodeJS.WriteStream, text: string): void {
    // A reader that has gone, as with `| head`, is no failure.
    if (!this.#streams.has(stream)) this.#streams.add(stream.on('error', () => {}));
    stream.write(text);
  }

  #line(text: string): void {
    this.#write(process.stderr, `${this.#barShown ? '\r\x1b[K' : ''}${printable(text)}\n`);
    this.#barShown = false;
  }

  /** A message, unless `--quiet`. */
  say(text: string): void {
    if (!this.#quiet) this.#line(text);
  }

  /** Prints `value` under `--json`, and otherwise `text`, if there is any. */
  result(value: unknown, text?: string): void {
    if (this.json) this.#write(process.stdout, `${JSON.stringify(value)}\n`);
    else if (text) this.#write(process.stdout, `${printable(text)}\n`);
  }

  /** Resolves once all that was printed has left the process. */
  async flush(): Promise<void> {
    for (const stream of this.#streams) await new Promise((resolve) => stream.write('', resolve));
  }

  diagnostic(diagnostic: Diagnostic): void {
    if (diagnostic.severity === 'error' || !this.#quiet) {
      this.#line(`${diagnostic.severity}: ${formatDiagnostic(diagnostic)}`);
    }
  }

  /** The first few of one severity, and how many more there are. */
  someDiagnostics(diagnostics: Diagnostic[], kind: Diagnostic['severity']): void {
    const shown = diagnostics.filter(({ severity }) => severity === kind);
    const hidden = this.verbose ? 0 : shown.splice(DIAGNOSTICS_SHOWN).length;
    for (const diagnostic of shown) this.diagnostic(diagnostic);
    if (hidden > 0) this.say(`${hidden} more ${kind}${hidden > 1 ? 's' : ''}; --verbose shows all`);
  }

  /** Pass this as a build's `onEvent`. It draws a bar on a terminal, and plain lines elsewhere. */
  readonly onEvent = (event: BuildEvent): void => {
    if (event.kind === 'message') this.say(event.text);
    if (event.kind !== 'asset' || this.#quiet) return;
    if (this.verbose) this.#line(`${event.outcome} ${event.key} (${event.reason})`);
    const now = uptime();
    const { isTTY, columns } = process.stderr;
    if (now - this.#lastProgress < (isTTY ? BAR_INTERVAL_MS : LINE_INTERVAL_MS)) return;
    this.#lastProgress = now;
    const text = `${event.done}/${event.total} ${event.key}`;
    if (isTTY) {
      const bar = '█'.repeat(Math.round((BAR_WIDTH * event.done) / event.total)).padEnd(BAR_WIDTH, '░');
      this.#write(process.stderr, `\r${printable(`${bar} ${text}`).slice(0, (columns || 80) - 1)}\x1b[K`);
      this.#barShown = true;
    } else this.#line(text);
  };

  /** Reports a build's diagnostics and its one-line summary. Returns the object that `--json` prints for a build. */
  summarize(result: BuildResult) {
    const { cooked, restored, unchanged, removed, failed, diagnostics } = result;
    this.someDiagnostics(diagnostics, 'warning');
    for (const diagnostic of diagnostics) if (diagnostic.severity === 'error') this.diagnostic(diagnostic);
    const counts = { cooked, restored, unchanged, removed, failed };
    const parts = Object.entries(counts).flatMap(([name, count]) => (count > 0 ? [`${count} ${name}`] : []));
    this.say(`${parts.join(', ') || 'no assets found'} in ${(result.milliseconds / 1000).toFixed(2)} s`);
    return { ...counts, diagnostics };
  }
}
