import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../base/errors.ts';
import { inFolderOf } from '../base/files.ts';

// Each contender puts a ticket in the lock folder, and holds the lock if it then sees no other live one. Two that see
// each other both step back. A dead process's ticket can be removed by anyone, so a kill leaves nothing to clean up.

let tickets = 0;

/** Tells a process from a later one with the same id, where the system allows. Undefined if it is not running. */
function birthOf(pid: number): string | undefined {
  try {
    if (process.platform !== 'linux') return process.kill(pid, 0) && '0';
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return fields[0] === 'Z' ? undefined : fields[19];
  } catch (error) {
    return codeOf(error) === 'EPERM' ? '0' : undefined;
  }
}

function holderBesides(folder: string, own: string): string | undefined {
  for (const ticket of readdirSync(folder)) {
    if (ticket === own) continue;
    const [pid, birth] = ticket.split('-');
    if (birth !== undefined && birthOf(Number(pid)) === birth) return pid;
    rmSync(join(folder, ticket), { force: true });
  }
  return undefined;
}

/** Waits for the project's lock, and returns the function that releases it. */
export async function acquireLock(folder: string, onWait: (holder: string) => void): Promise<() => void> {
  const ticket = `${process.pid}-${birthOf(process.pid)}-${tickets++}-${Math.random().toString(36).slice(2)}`;
  const file = join(folder, ticket);
  const release = () => rmSync(file, { force: true });
  for (let attempt = 0; ; attempt++) {
    inFolderOf(file, () => writeFileSync(file, ''));
    const holder = holderBesides(folder, ticket);
    if (holder === undefined) return release;
    release();
    if (attempt === 2) onWait(holder);
    await new Promise((resolve) => setTimeout(resolve, 10 + Math.random() * 40));
  }
}
