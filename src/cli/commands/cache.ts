import { formatBytes } from '../../base/text.ts';
import { maintainCache, UsageError } from '../../index.ts';
import { defineCommand } from '../command.ts';

const ACTIONS = ['info', 'prune', 'clear'] as const;

export default defineCommand({
  summary: 'Show the size of the cache, trim it to its limit, or empty it',
  operands: [`[${ACTIONS.join('|')}]`],
  async run({ operands: [name = 'info'], project, terminal }) {
    const action = ACTIONS.find((known) => known === name);
    if (!action) throw new UsageError(`"cache" takes ${ACTIONS.join(', ')}, not "${name}"`);
    const usage = await maintainCache(action, project);
    terminal.result(
      usage,
      `${usage.folder}: ${usage.entries} entries, ${formatBytes(usage.bytes)} of ${formatBytes(usage.limit)}`,
    );
    return true;
  },
});
