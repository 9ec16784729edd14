import { formatBytes } from '../../base/text.ts';
import { diffPacks, UsageError } from '../../index.ts';
import { defineCommand } from '../command.ts';

export default defineCommand({
  summary: 'Write a patch that turns one pack into another',
  operands: ['OLD', 'NEW'],
  flags: { output: { short: 'o', value: 'PATCH', help: 'The patch to write' } },
  async run({ operands: [oldFile, newFile], flags: { output }, terminal }) {
    if (!output) throw new UsageError('name the patch with -o PATCH');
    const summary = await diffPacks(oldFile, newFile, output);
    const kinds = ['added', 'changed', 'removed'] as const;
    if (terminal.verbose) for (const kind of kinds) for (const path of summary[kind]) terminal.say(`${kind} ${path}`);
    const counts = kinds.map((kind) => `${summary[kind].length} ${kind}`).join(', ');
    terminal.say(`${counts}: ${output} is ${formatBytes(summary.size)}, for a pack of ${formatBytes(summary.newSize)}`);
    terminal.result(summary);
    return true;
  },
});
