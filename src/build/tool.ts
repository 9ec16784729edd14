import { spawn } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { KilnError } from '../base/errors.ts';
import { inFolderOf } from '../base/files.ts';
import { isSafePath, relativePath } from '../base/paths.ts';
import type { ToolRun } from '../plugin/plugin.ts';
import { interruption } from '../workers/protocol.ts';
import { readSource } from './source-table.ts';
import type { LocatedTool } from './tool-identity.ts';

const LOG_TAIL = 2000;
/** Inputs are dated far back, so that any other date marks one that the program wrote over. */
const INPUT_TIME = new Date('2000-01-01T00:00:00Z');

function execute(program: string, args: string[], cwd: string, { command, timeout }: ToolRun): Promise<void> {
  return new Promise((resolve, reject) => {
    const env = { ...process.env, PYTHONDONTWRITEBYTECODE: '1' };
    const child = spawn(program, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
    let log = '';
    const explain = (cause: string) => `${command[0]} ${cause}${log.trim() && `:\n${log.trim()}`}`;
    const interrupt = (cause: string) => reject(interruption(explain(cause)));
    const timer = setTimeout(() => {
      child.kill('SIGKILL');
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      interrupt(`was stopped after ${timeout} s; if it needs longer, raise timeout`);
    }, timeout * 1000);
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        log = (log + text).slice(-LOG_TAIL);
      });
    }
    child.on('error', (error) => interrupt(`could not start (${error.message})`));
    child.on('close', (status, signal) => {
      clearTimeout(timer);
      if (status === 0) resolve();
      else if (signal) interrupt(`was killed by ${signal}`);
      else reject(new KilnError(explain(`exited with ${status}`)));
    });
  });
}

/** Runs a program in a temporary folder that holds only its declared inputs. Returns the files it wrote there. */
export async function runTool(tool: ToolRun, located: LocatedTool, scratch: string): Promise<Map<string, Uint8Array>> {
  mkdirSync(scratch, { recursive: true });
  const folder = mkdtempSync(join(scratch, 'tool-'));
  try {
    const copies = located.copies.map(([path, source]) => [path, readSource(source)] as const);
    const inputs = new Set<string>();
    for (const [path, bytes] of [...copies, ...Object.entries(tool.inputs)]) {
      if (!isSafePath(path)) throw new KilnError(`"${path}" is not a path inside the program's folder`);
      const file = join(folder, path);
      inFolderOf(file, () => writeFileSync(file, bytes));
      utimesSync(file, INPUT_TIME, INPUT_TIME);
      inputs.add(file);
    }
    await execute(located.program, located.args, folder, tool);
    const written = readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .filter((file) => !inputs.has(file) || statSync(file).mtimeMs !== INPUT_TIME.getTime());
    return new Map(
      written
        .map((file) => relativePath(folder, file))
        .sort()
        .map((path) => [path, readFileSync(join(folder, path))]),
    );
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
