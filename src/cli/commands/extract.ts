import { extractPack, UsageError } from '../../index.ts';
import { defineCommand } from '../command.ts';

export default defineCommand({
  summary: 'Unpack a pack into a folder',
  operands: ['FILE'],
  flags: {
    output: { short: 'o', value: 'DIR', help: 'The folder to unpack into' },
    force: { help: 'Replace files that are there already and differ' },
  },
  async run({ operands: [file], flags: { output, force }, terminal }) {
    if (!output) throw new UsageError('name the folder with -o DIR');
    const files = await extractPack(file, output, { force });
    terminal.say(`extracted ${files} files into ${output}`);
    terminal.result({ files });
    return true;
  },
});
