import { inspectTargets, type TargetReport } from '../../index.ts';
import { defineCommand } from '../command.ts';

function describe({ name, summary, ready, tools, problem }: TargetReport): string[] {
  return [
    `${name}: ${ready ? 'ready' : 'not ready'}${summary && ` (${summary})`}`,
    ...tools.map((tool) =>
      tool.path ? `  found    ${tool.name}: ${tool.path}` : `  missing  ${tool.name}: ${tool.install}`,
    ),
    ...(problem ? [`  ${problem}`] : []),
  ];
}

export default defineCommand({
  summary: "List each target's tools, and how to get the missing ones",
  async run({ project, terminal }) {
    const targets = await inspectTargets(project);
    terminal.result({ targets }, targets.flatMap(describe).join('\n'));
    return true;
  },
});
