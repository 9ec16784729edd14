import { relative } from 'node:path';
import { defaultTargets, type PackageOptions, type PackageResult, packageGame, UsageError } from '../../index.ts';
import { defineCommand } from '../command.ts';
import type { Terminal } from '../terminal.ts';

/** Packages, and reports the build and where the game went. */
export async function packageAndReport(terminal: Terminal, options: PackageOptions): Promise<PackageResult> {
  const result = await packageGame({
    ...options,
    onEvent: terminal.onEvent,
    onLog: (line) => terminal.verbose && terminal.say(line),
  });
  const { ok, outputDir, product, files } = result;
  terminal.result({ ...terminal.summarize(result.build), target: options.target, outputDir, product, files });
  const where = relative('.', product ?? outputDir) || '.';
  terminal.say(ok ? `${product ? 'packaged' : 'staged'} ${where}` : 'nothing was packaged');
  return result;
}

/** FreeBodyEngine's way to name a target. */
export const TARGET_SWITCHES = {
  web: { help: 'The same as --target web' },
  android: { help: 'The same as --target android' },
};

export function namedTarget(flags: { target?: string; web?: boolean; android?: boolean }): string | undefined {
  const names = new Set([flags.target, flags.web && 'web', flags.android && 'android'].filter(Boolean) as string[]);
  if (names.size > 1) throw new UsageError(`name one target, not ${[...names].join(' and ')}`);
  return [...names][0];
}

export default defineCommand({
  summary: 'Make the shippable game',
  flags: {
    target: {
      short: 't',
      value: 'NAME',
      help: 'web, linux, windows, macos, android or another that `kiln doctor` lists',
    },
    ...TARGET_SWITCHES,
    output: { short: 'o', value: 'DIR', help: 'Where to put it (default: dist/NAME)' },
    embedded: { help: 'Put the assets inside the executable or page' },
    'no-embedded': { help: 'Do not, though the config says to' },
    dev: { help: 'Loose assets, quick settings and readable code' },
    headless: { help: 'Compile even if nothing changed or there is a prebuilt executable' },
    'no-compile': { help: 'Stage everything, but run no toolchain' },
    adopt: { help: 'Replace files that Kiln did not write' },
  },
  async run({ flags, project, terminal }) {
    const { output, dev, headless, adopt } = flags;
    const embedded = flags['no-embedded'] ? false : flags.embedded;
    const target = namedTarget(flags) ?? (await defaultTargets(project)).configured;
    if (!target) throw new UsageError('name a target, as in --target web; `kiln doctor` lists them');
    const options = { target, packageDir: output, embedded, dev, headless, adopt, compile: !flags['no-compile'] };
    return (await packageAndReport(terminal, { ...project, ...options })).ok;
  },
});
