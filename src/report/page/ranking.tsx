import { useState } from 'preact/hooks';

const ROWS_AT_FIRST = 8;
const ROWS_ADDED = 100;

export interface Row {
  /** Several are shown one below another. */
  names: string[];
  /** How long its bar is. */
  weight: number;
  figure: string;
  note?: string;
  color?: string;
}

interface RankingProps {
  title: string;
  rows: Row[];
  /** The weight of a full bar. Defaults to the first row's. */
  full?: number;
}

/** A card of rows with bars. It is left out if it has none. */
export function Ranking({ title, rows, full = rows[0]?.weight }: RankingProps) {
  const [shown, setShown] = useState(ROWS_AT_FIRST);
  if (rows.length === 0) return null;
  return (
    <section class="card ranking" aria-label={title}>
      <h2>{title}</h2>
      <ol>
        {rows.slice(0, shown).map(({ names, weight, figure, note, color }) => (
          <li key={names.join()}>
            <span class="name">{names.join('\n')}</span>
            <small>{note}</small>
            <b>{figure}</b>
            <div class="bar">
              <i style={{ width: `${Math.min(100, (100 * weight) / (full || 1))}%`, background: color }} />
            </div>
          </li>
        ))}
      </ol>
      {rows.length > shown && (
        <button type="button" onClick={() => setShown(shown + ROWS_ADDED)}>
          {(rows.length - shown).toLocaleString()} more
        </button>
      )}
    </section>
  );
}
