import { render } from 'preact';
import { formatBytes } from '../../base/text.ts';
import type { AssetSize, Report, Share } from '../report.ts';
import { colorOf } from './colors.ts';
import { Explorer } from './explorer.tsx';
import { Ranking, type Row } from './ranking.tsx';

const bytesRow = (name: string, size: number): Row => ({ names: [name], weight: size, figure: formatBytes(size) });
const assetRow = ({ key, type }: AssetSize, size: number): Row => ({ ...bytesRow(key, size), color: colorOf(type) });
const shareRow = ({ name, size, assets }: Share): Row => ({
  ...bytesRow(name, size),
  note: `${assets.toLocaleString()} ${assets === 1 ? 'asset' : 'assets'}`,
});

function rankingsOf(report: Report): Record<string, Row[]> {
  const onGpu = report.assets.filter(({ gpuSize }) => gpuSize > 0).sort((a, b) => b.gpuSize - a.gpuSize);
  return {
    'By type': report.byType.map((share) => ({ ...shareRow(share), color: colorOf(share.name) })),
    'By folder': report.byFolder.map(shareRow),
    'Largest assets': report.assets.map((asset) => assetRow(asset, asset.size)),
    'Most GPU memory': onGpu.map((asset) => assetRow(asset, asset.gpuSize)),
    Duplicates: report.duplicates.map(({ files, wasted }) => ({
      ...bytesRow('', wasted),
      names: files,
      note: 'extra',
    })),
    Grew: report.grown.map(({ key, before, after }) => ({
      ...bytesRow(key, after - before),
      figure: `+${formatBytes(after - before)}`,
      note: `to ${formatBytes(after)}`,
    })),
    'Slowest jobs': report.slowest.map(({ key, milliseconds }) => ({
      names: [key],
      weight: milliseconds,
      figure: `${Math.round(milliseconds).toLocaleString()} ms`,
    })),
    'Left out, since no root needs them': report.unused.map(({ key, size }) => bytesRow(key, size)),
  };
}

function Page({ report }: { report: Report }) {
  const { total } = report;
  const figures = {
    'Shipped size': formatBytes(total.size),
    'GPU memory': formatBytes(total.gpuSize),
    Assets: total.assets.toLocaleString(),
    'In duplicates': formatBytes(report.duplicates.reduce((sum, { wasted }) => sum + wasted, 0)),
  };
  const budgets = report.budgets.map(({ kind, subject, size, limit }) => ({
    ...bytesRow(subject ?? kind, size),
    weight: size / Math.max(1, limit),
    note: `${size > limit ? 'over' : 'within'} ${formatBytes(limit)}`,
    color: size > limit ? 'var(--bad)' : 'var(--good)',
  }));
  return (
    <main>
      <header>
        <div>
          <h1>{report.name}</h1>
          <p>Kiln asset report · preset {report.preset}</p>
        </div>
        <dl>
          {Object.entries(figures).map(([label, figure]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{figure}</dd>
            </div>
          ))}
        </dl>
      </header>
      <Explorer report={report} />
      <div class="rankings">
        <Ranking title="Budgets" rows={budgets} full={1} />
        {Object.entries(rankingsOf(report)).map(([title, rows]) => (
          <Ranking key={title} title={title} rows={rows} />
        ))}
      </div>
    </main>
  );
}

render(<Page report={JSON.parse(document.getElementById('report')?.textContent ?? '')} />, document.body);
