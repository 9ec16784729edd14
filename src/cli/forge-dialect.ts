import { join, relative, resolve } from 'node:path';
import { formatBytes } from '../base/text.ts';
import { MANIFEST_NAME, packFolder, UsageError, withProject } from '../index.ts';
import { type Command, defineCommand, type Flag } from './command.ts';
import info from './commands/info.ts';
import serve from './commands/serve.ts';
import type { Dialect } from './main.ts';

const MAX_LEVEL = 22;
const NO_EFFECT = 'Has no effect on this command';

/** Forge takes these before any command. */
const FORGE_FLAGS = {
  'plugins-dir': { value: 'DIR', help: 'Load plugins from this folder' },
  'source-dir': { value: 'DIR', help: 'Read sources from this folder' },
  plugin: { value: 'NAME', help: NO_EFFECT },
  'dry-run': { help: NO_EFFECT },
} satisfies Record<string, Flag>;

function withForgeFlags(command: Command): Command {
  return {
    ...command,
    flags: { ...FORGE_FLAGS, ...command.flags },
    run(invocation) {
      const { 'source-dir': sourceDir, 'plugins-dir': pluginsDir } = invocation.flags as Record<
        string,
        string | undefined
      >;
      return command.run({ ...invocation, project: { ...invocation.project, sourceDir, pluginsDir } });
    },
  };
}

const bundle = defineCommand({
  summary: 'Pack the output folder as it is, without building',
  flags: {
    output: {
      short: 'o',
      value: 'FILE',
      help: 'The pack (default: assets.forgepak in bundle_dir or the output folder)',
    },
    level: { value: 'N', help: `The zstd level, from 1 to ${MAX_LEVEL} (default 3)` },
    pattern: { value: 'GLOB', multiple: true, help: 'Pack only files that match, at any depth; may be repeated' },
    'no-compress': { help: 'Store every file as it is' },
    'dry-run': { help: 'Say where the pack would go, and write nothing' },
  },
  async run({ flags, project, terminal }) {
    const level = flags.level === undefined ? undefined : Number(flags.level);
    if (level !== undefined && !(Number.isInteger(level) && level >= 1 && level <= MAX_LEVEL)) {
      throw new UsageError(`the level must be a whole number from 1 to ${MAX_LEVEL}`);
    }
    const { outputDir, bundle: settings } = await withProject(project, async ({ config }) => config);
    const folder = settings.bundle_dir?.replaceAll('\\', '/') ?? outputDir;
    const file = resolve(flags.output ?? join(folder, 'assets.forgepak'));
    if (flags['dry-run']) {
      terminal.say(`would pack ${relative('.', outputDir)} into ${relative('.', file)}`);
      terminal.result({ packs: [] });
      return true;
    }
    const { hidden, ...pack } = await packFolder(outputDir, file, {
      format: 'forgepak',
      level: flags['no-compress'] ? 0 : (level ?? settings.level),
      patterns: [...(flags.pattern ?? []), `!${MANIFEST_NAME}`],
    });
    terminal.say(`packed ${pack.entries} files into ${relative('.', file)} (${formatBytes(pack.size)})`);
    terminal.result({ packs: [pack], hidden });
    return true;
  },
});

/** Forge's command line. */
export const forgeDialect: Dialect = {
  program: 'forge-pipeline',
  project: { defaultEngine: 'forge' },
  commands: {
    bundle: withForgeFlags(bundle as Command),
    info: withForgeFlags(info as Command),
    serve: withForgeFlags(serve as Command),
  },
};
