import { once } from 'node:events';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import { KilnError, messageOf } from '../../base/errors.ts';
import type { Setup } from '../target.ts';

/** How much of a failed tool's output goes into the error. */
const LINES_KEPT = 40;

export interface RunOptions {
  /** Defaults to the project's root. */
  cwd?: string;
  /** Laid over this process's environment. */
  env?: NodeJS.ProcessEnv;
  /** Gives the program this terminal, as for a game. Its output is not returned. */
  interactive?: boolean;
}

/** Runs a program that must succeed, with no shell, and returns the last lines that it printed. */
export async function runTool(setup: Setup, command: string[], options: RunOptions = {}): Promise<string> {
  // Unlike Node's own spawn, this can start a batch file such as gradlew.bat, and quotes its arguments.
  const { spawn } = await import('cross-spawn');
  const [program, ...args] = command;
  setup.log(`> ${command.map((word) => (/[\s"']/.test(word) ? JSON.stringify(word) : word)).join(' ')}`);
  const child = spawn(program, args, {
    cwd: options.cwd ?? setup.config.root,
    env: { ...process.env, ...options.env },
    stdio: options.interactive ? 'inherit' : ['ignore', 'pipe', 'pipe'],
  });
  const lines: string[] = [];
  for (const input of [child.stdout, child.stderr].filter((stream) => stream !== null)) {
    createInterface({ input }).on('line', (line) => {
      setup.log(line);
      if (lines.push(line) > LINES_KEPT) lines.shift();
    });
  }
  const [status, signal] = await once(child, 'close').catch((cause) => {
    throw new KilnError(`could not start ${program}: ${messageOf(cause)}`, { cause });
  });
  if (status === 0) return lines.join('\n');
  const ending = signal ? `was stopped by ${signal}` : `failed with exit status ${status}`;
  throw new KilnError([`${basename(program)} ${ending}`, ...lines].join('\n'));
}
