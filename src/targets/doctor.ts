import { messageOf } from '../base/errors.ts';
import { type ProjectOptions, withProject } from '../project/project.ts';
import { targetsOf } from './registry.ts';
import { createSetup } from './setup.ts';
import type { Tool } from './target.ts';

export interface TargetReport {
  name: string;
  summary: string;
  /** Whether it has every tool, and no problem. */
  ready: boolean;
  tools: Tool[];
  /** Why its tools could not be listed. */
  problem?: string;
}

export async function inspectTargets(options: ProjectOptions): Promise<TargetReport[]> {
  const names = await withProject(options, async (project) => [...(await targetsOf(project)).keys()]);
  const reports: TargetReport[] = [];
  for (const name of names) {
    // A target's own tables may give it another entry, and so other tools.
    const report = withProject({ ...options, target: name }, async (project) => {
      const target = (await targetsOf(project)).get(name);
      const tools = target?.tools?.(createSetup(project.config, { target: name })) ?? [];
      return { name, summary: target?.summary ?? '', ready: tools.every(({ path }) => path), tools };
    });
    reports.push(
      await report.catch((error) => ({ name, summary: '', ready: false, tools: [], problem: messageOf(error) })),
    );
  }
  return reports;
}
