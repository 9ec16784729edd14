/** Indented lines in which the cells line up. `alignment` has an `l` or an `r` for each column. */
export function columns(rows: string[][], alignment: string): string[] {
  const widths = [...alignment].map((_, column) => rows.reduce((most, row) => Math.max(most, row[column].length), 0));
  const pad = (cell: string, column: number) =>
    alignment[column] === 'r' ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return rows.map((row) => `  ${row.map(pad).join('  ')}`.trimEnd());
}

/** A titled block after a blank line, or nothing if it has no lines. */
export function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? ['', title, ...lines] : [];
}
