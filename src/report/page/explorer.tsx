import { useMemo, useState } from 'preact/hooks';
import { formatBytes } from '../../base/text.ts';
import type { Report } from '../report.ts';
import { colorOf } from './colors.ts';
import type { Measure } from './tiles.ts';
import { Treemap } from './treemap.tsx';

const MEASURES: [Measure, string][] = [
  ['size', 'File size'],
  ['gpuSize', 'GPU memory'],
];

/** The treemap, and the controls that choose what it shows. */
export function Explorer({ report }: { report: Report }) {
  const [folder, setFolder] = useState('');
  const [search, setSearch] = useState('');
  const [measure, setMeasure] = useState<Measure>('size');
  const assets = useMemo(() => {
    const wanted = search.normalize().toLowerCase();
    return report.assets.filter(
      ({ key }) => (!folder || key.startsWith(`${folder}/`)) && key.toLowerCase().includes(wanted),
    );
  }, [report, folder, search]);
  const names = folder ? folder.split('/') : [];
  const trail = [['All assets', ''], ...names.map((name, depth) => [name, names.slice(0, depth + 1).join('/')])];
  const sizes = new Map<string, number>();
  for (const asset of assets)
    if (asset[measure] > 0) sizes.set(asset.type, (sizes.get(asset.type) ?? 0) + asset[measure]);

  return (
    <section class="card explorer">
      <div class="controls">
        <nav>
          {trail.map(([name, path]) => (
            <button type="button" key={path} onClick={() => setFolder(path)}>
              {name}
            </button>
          ))}
        </nav>
        <input type="search" placeholder="Filter by path" onInput={(event) => setSearch(event.currentTarget.value)} />
        <div class="switch">
          {MEASURES.map(([choice, label]) => (
            <button type="button" key={choice} aria-pressed={choice === measure} onClick={() => setMeasure(choice)}>
              {label}
            </button>
          ))}
        </div>
      </div>
      <ul class="legend">
        {[...sizes].map(([type, size]) => (
          <li key={type}>
            <i style={{ background: colorOf(type) }} />
            {type} <span>{formatBytes(size)}</span>
          </li>
        ))}
      </ul>
      <Treemap assets={assets} folder={folder} measure={measure} onOpen={setFolder} />
    </section>
  );
}
