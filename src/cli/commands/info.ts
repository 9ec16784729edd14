import { formatBytes } from '../../base/text.ts';
import { type PackEntry, withPack } from '../../index.ts';
import { defineCommand } from '../command.ts';

const row = (size: string, stored: string, ratio: string, path: string) =>
  `${size.padStart(9)} ${stored.padStart(9)} ${ratio.padStart(5)}  ${path}`;

function describe({ path, size, storedSize, dependencies }: PackEntry): string {
  const ratio = `${size > 0 ? Math.round((100 * storedSize) / size) : 100}%`;
  const needs = dependencies.length > 0 ? `  (needs ${dependencies.join(', ')})` : '';
  return row(formatBytes(size), formatBytes(storedSize), ratio, path + needs);
}

export default defineCommand({
  summary: 'List what a pack holds',
  operands: ['FILE'],
  run: ({ operands: [path], terminal }) =>
    withPack(path, async ({ file, format, entries, index: { version, id, groups = [] } }) => {
      const contentSize = entries.reduce((sum, { size }) => sum + size, 0);
      const text = () => [
        row('Size', 'Stored', 'Ratio', 'Path'),
        ...entries.map(describe),
        ...groups.map(
          (group) =>
            `group ${group.name}: ${group.file ? `${group.file} and ` : ''}${group.shared.length} files of this pack`,
        ),
        `${format.name} version ${version}: ${entries.length} files, ${formatBytes(contentSize)} in ${formatBytes(file.size)}`,
      ];
      const facts = { format: format.name, version, id, size: file.size, contentSize, entries, groups };
      terminal.result(facts, terminal.json ? undefined : text().join('\n'));
      return true;
    }),
});
