import { relative } from 'node:path';
import { formatBytes } from '../../base/text.ts';
import { bundleProject, packFolder, UsageError, type WrittenPack, withProject } from '../../index.ts';
import { defineCommand } from '../command.ts';
import type { Terminal } from '../terminal.ts';

const NAMES_SHOWN = 10;

function sayPacked(terminal: Terminal, packs: WrittenPack[]): void {
  for (const { file, entries, size } of packs) {
    terminal.say(`packed ${entries} files into ${relative('.', file)} (${formatBytes(size)})`);
  }
}

function sayLeftOut(terminal: Terminal, reason: string, names: string[]): void {
  if (names.length === 0) return;
  const shown = terminal.verbose ? names : names.slice(0, NAMES_SHOWN);
  const more = shown.length < names.length ? [`and ${names.length - shown.length} more (--verbose lists them)`] : [];
  terminal.say([`left out, ${reason}:`, ...shown, ...more].join('\n  '));
}

export default defineCommand({
  summary: 'Build, then pack the result; with DIR, pack that folder as it is',
  operands: ['[DIR]'],
  flags: {
    output: { short: 'o', value: 'FILE', help: 'The pack: a .kpak, .forgepak, .pak or .zip (default: bundle.output)' },
    level: { value: 'N', help: 'Compression level: up to 22 for zstd (default 3), up to 9 for .zip (default 6)' },
    pattern: { value: 'GLOB', multiple: true, help: 'Pack only files that match, at any depth; may be repeated' },
    'no-compress': { help: 'Store every file as it is' },
  },
  async run({ operands: [folder], flags, project, terminal }) {
    if (flags.level !== undefined && flags['no-compress'])
      throw new UsageError('use --level or --no-compress, not both');
    const level = flags['no-compress'] ? 0 : flags.level === undefined ? undefined : Number(flags.level || Number.NaN);
    const options = { level, patterns: flags.pattern };

    if (folder !== undefined) {
      if (!flags.output) throw new UsageError('name the pack with -o FILE');
      const { hidden, ...pack } = await packFolder(folder, flags.output, options);
      sayLeftOut(terminal, 'since they are hidden', hidden);
      sayPacked(terminal, [pack]);
      terminal.result({ packs: [pack], hidden });
      return true;
    }

    const { build, packs, unused } = await withProject(project, (opened) =>
      bundleProject(opened, { ...options, output: flags.output, build: { onEvent: terminal.onEvent } }),
    );
    const summary = terminal.summarize(build);
    sayLeftOut(terminal, 'since no root needs them', unused);
    sayPacked(terminal, packs);
    if (!build.ok) terminal.say('nothing was packed');
    terminal.result({ ...summary, packs, unused });
    return build.ok;
  },
});
