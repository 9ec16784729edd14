import { formatBytes } from '../../base/text.ts';
import { type Explanation, explain, formatDiagnostic, withProject } from '../../index.ts';
import { columns, section } from '../columns.ts';
import { defineCommand } from '../command.ts';

const READS = {
  member: 'member',
  file: 'contents',
  exists: 'presence',
  list: 'listing',
  asset: 'outputs',
  tool: 'program',
};

function headline({ kind, partOf, plugins }: Explanation): string {
  if (kind === 'part') return `part of ${partOf}`;
  if (kind === 'skipped') return 'left out by skip or platforms';
  if (kind === 'deleted') return 'no longer a source';
  if (kind === 'generated') return 'generated from the manifest';
  return plugins.length > 0 ? `cooked by ${plugins.join(', ')}` : 'no plugin cooks it';
}

function describe(explanation: Explanation): string {
  const { key, next, lastBuild, outputs, settings, reads, usedBy, diagnostics } = explanation;
  const status = [
    ['Now', next ? `out of date; will be ${next}` : 'up to date'],
    [
      'Last built',
      lastBuild ? `because ${lastBuild.reason} (${lastBuild.milliseconds} ms)` : 'no record of a good build',
    ],
  ];
  const rows = {
    outputs: outputs.map(({ path, size }) => [formatBytes(size), path]),
    settings: settings.map(({ table, key, value, origin }) => [`${table}.${key}`, JSON.stringify(value), origin]),
    reads: reads.map(({ kind, subject, missing }) => [READS[kind], missing ? `${subject} (missing)` : subject]),
  };
  return [
    `${key}: ${headline(explanation)}`,
    ...columns(status, 'll'),
    ...section(
      'Problems',
      diagnostics.map((problem) => `  ${problem.severity}: ${formatDiagnostic(problem)}`),
    ),
    ...section('Outputs', columns(rows.outputs, 'rl')),
    ...section('Reads', columns(rows.reads, 'll')),
    ...section(
      'Used by',
      usedBy.map((user) => `  ${user}`),
    ),
    ...section('Settings', columns(rows.settings, 'lll')),
  ].join('\n');
}

export default defineCommand({
  summary: 'Show the settings of an asset, what it reads, what uses it, and why it was rebuilt',
  operands: ['PATH'],
  async run({ operands: [path], project, terminal }) {
    const explanation = await withProject(project, (opened) => explain(opened, path));
    terminal.result(explanation, describe(explanation));
    return true;
  },
});
