import { basename } from 'node:path';
import { KilnError } from '../../base/errors.ts';
import { decodeText } from '../../base/text.ts';
import { withPack } from '../../pack/index.ts';
import { filesBelow, pathsOf } from '../files.ts';
import { configuredPath } from '../project-files.ts';
import type { Setup } from '../target.ts';

const REQUIREMENT = /^\s*([\w.-]+)\s*(?:\[([^\]]*)\])?([^;]*)(?:;(.*))?$/;
const OTHER_SYSTEM = /(sys_platform|platform_system)\s*==\s*["'](?!emscripten)/i;

function canonical(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '_');
}

function releaseOf(version: string): number[] {
  return (version.match(/^\d+(\.\d+)*/)?.[0] ?? '0').split('.').map(Number);
}

/** Compares the first `length` release numbers. Labels such as `rc1` are not looked at. */
function compareVersions(a: string, b: string, length = 8): number {
  const [first, second] = [releaseOf(a), releaseOf(b)];
  return Array.from({ length }, (_, at) => (first[at] ?? 0) - (second[at] ?? 0)).find(Boolean) ?? 0;
}

export function satisfies(version: string, specifiers: string): boolean {
  return [...specifiers.matchAll(/([<>=!~]=?)=?\s*([^\s,)]+)/g)].every(([, operator, bound]) => {
    const parts = releaseOf(bound).length;
    const order = compareVersions(version, bound, bound.endsWith('*') ? parts : undefined);
    if (operator === '~=') return order >= 0 && compareVersions(version, bound, parts - 1) === 0;
    if (operator === '!=') return order !== 0;
    return operator.includes(order < 0 ? '<' : order > 0 ? '>' : '=');
  });
}

function requirementsOf(wheel: string): Promise<string[]> {
  return withPack(wheel, async (pack) => {
    const metadata = pack.index.entries.find(({ path }) => /^[^/]+\.dist-info\/METADATA$/.test(path));
    if (!metadata) throw new KilnError('the wheel has no METADATA', { file: wheel });
    const [headers] = decodeText(await pack.read(metadata.path), wheel).split(/\r?\n\r?\n/);
    return [...headers.matchAll(/^Requires-Dist:(.*)$/gim)].map(([, requirement]) => requirement.trim());
  });
}

/** The wheels in `[package] wheels_dir` that run in a browser and meet `requirements`, with all that those need. */
export async function chooseWheels(setup: Setup, requirements: string[]): Promise<string[]> {
  const { wheels_dir: folder } = setup.config.package;
  const files = folder ? pathsOf(filesBelow(configuredPath(setup, 'wheels_dir', folder))) : [];
  const available = files
    .filter((file) => /(-none-any|_wasm32)\.whl$/.test(file))
    .map((file) => {
      const [name, version] = basename(file).split('-');
      return { file, name: canonical(name), version };
    })
    .sort((a, b) => compareVersions(b.version, a.version));

  const chosen = new Map<string, (typeof available)[number]>();
  const seen = new Set<string>();
  const pending = requirements.map((requirement) => ({ requirement, neededBy: 'the game', extras: [] as string[] }));
  for (const { requirement, neededBy, extras } of pending) {
    const [, name = '', ownExtras = '', specifiers = '', marker = ''] = requirement.match(REQUIREMENT) ?? [];
    const extra = marker.match(/extra\s*==\s*["'](.*?)["']/)?.[1];
    if ((extra && !extras.includes(extra)) || OTHER_SYSTEM.test(marker) || seen.has(requirement)) continue;
    seen.add(requirement);
    const earlier = chosen.get(canonical(name));
    const candidates = earlier ? [earlier] : available.filter((wheel) => wheel.name === canonical(name));
    const wheel = candidates.find(({ version }) => satisfies(version, specifiers));
    // Any other condition, such as on Python's version, is taken to hold if the wheel has been put there.
    if (!wheel && marker && !extra) continue;
    if (!wheel) {
      const remedy = folder
        ? `put a pure-Python or Pyodide wheel of it in ${folder}`
        : 'set [package] wheels_dir to a folder that holds it';
      throw new KilnError(`no wheel for "${requirement}", which ${neededBy} needs: ${remedy}`, {
        file: setup.config.file,
      });
    }
    chosen.set(wheel.name, wheel);
    const wanted = ownExtras.split(/\s*,\s*/);
    for (const next of await requirementsOf(wheel.file))
      pending.push({ requirement: next, neededBy: name, extras: wanted });
  }
  return [...chosen.values()].map(({ file }) => file).sort();
}
