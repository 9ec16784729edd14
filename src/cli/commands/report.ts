import { formatBytes } from '../../base/text.ts';
import { type Report, reportProject, type Share, withProject } from '../../index.ts';
import { columns, section } from '../columns.ts';
import { defineCommand } from '../command.ts';

const ROWS_SHOWN = 10;

function describe(report: Report, shown: number): string {
  const { total } = report;
  const table = <T>(title: string, items: T[], alignment: string, row: (item: T) => string[]) => {
    const more = items.length > shown ? [`  and ${items.length - shown} more`] : [];
    return section(title, [...columns(items.slice(0, shown).map(row), alignment), ...more]);
  };
  const percent = (part: number, whole: number) => (whole > 0 ? `${Math.round((100 * part) / whole)}%` : '-');
  const gpu = (size: number) => (size > 0 ? `${formatBytes(size)} GPU` : '');
  const count = (assets: number) => `${assets} ${assets === 1 ? 'asset ' : 'assets'}`;
  const share = ({ name, size, gpuSize, assets }: Share) => [
    formatBytes(size),
    percent(size, total.size),
    gpu(gpuSize),
    count(assets),
    name,
  ];
  const onGpu = report.assets.filter(({ gpuSize }) => gpuSize > 0).sort((a, b) => b.gpuSize - a.gpuSize);
  return [
    `${report.name}: ${formatBytes(total.size)} in ${count(total.assets).trim()}, ${formatBytes(total.gpuSize)} of GPU memory (preset ${report.preset})`,
    ...table('Budgets', report.budgets, 'rrrl', ({ kind, subject, size, limit }) => [
      formatBytes(size),
      `of ${formatBytes(limit)}`,
      size > limit ? 'OVER' : percent(size, limit),
      subject ?? kind,
    ]),
    ...table('By type', report.byType, 'rrrrl', share),
    ...table('By folder', report.byFolder, 'rrrrl', share),
    ...table('Largest assets', report.assets, 'rl', ({ size, key }) => [formatBytes(size), key]),
    ...table('Most GPU memory', onGpu, 'rl', ({ gpuSize, key }) => [formatBytes(gpuSize), key]),
    ...table('Duplicates', report.duplicates, 'rl', ({ wasted, files }) => [
      `${formatBytes(wasted)} extra`,
      files.join(' = '),
    ]),
    ...table('Grew', report.grown, 'rrl', ({ key, before, after }) => [
      `+${formatBytes(after - before)}`,
      `to ${formatBytes(after)}`,
      key,
    ]),
    ...table('Slowest jobs', report.slowest, 'rl', ({ key, milliseconds }) => [`${Math.round(milliseconds)} ms`, key]),
    ...table('Left out, since no root needs them', report.unused, 'rl', ({ key, size }) => [formatBytes(size), key]),
  ].join('\n');
}

export default defineCommand({
  summary: 'Build, then show where the bytes go',
  flags: {
    html: { value: 'FILE', help: 'Also write the report as one page, with a treemap' },
    baseline: {
      value: 'FILE',
      help: 'Measure growth from an earlier "report --json" (default: from each asset\'s last rebuild)',
    },
  },
  async run({ flags: { html, baseline }, project, terminal }) {
    const { build, report } = await withProject(project, (opened) =>
      reportProject(opened, { html, baseline, build: { onEvent: terminal.onEvent } }),
    );
    const { diagnostics } = terminal.summarize(build);
    terminal.result(
      { ...report, diagnostics },
      describe(report, terminal.verbose ? Number.POSITIVE_INFINITY : ROWS_SHOWN),
    );
    if (html) terminal.say(`wrote ${html}`);
    return build.ok;
  },
});
