import { formatBytes } from '../../base/text.ts';
import { applyPatch, UsageError } from '../../index.ts';
import { defineCommand } from '../command.ts';

export default defineCommand({
  summary: 'Apply a patch to a pack',
  operands: ['OLD', 'PATCH'],
  flags: { output: { short: 'o', value: 'NEW', help: 'The pack to write, which may be OLD itself' } },
  async run({ operands: [oldFile, patchFile], flags: { output }, terminal }) {
    if (!output) throw new UsageError('name the new pack with -o NEW');
    const size = await applyPatch(oldFile, patchFile, output);
    terminal.say(`wrote ${output} (${formatBytes(size)})`);
    terminal.result({ size });
    return true;
  },
});
