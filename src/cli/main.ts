import { parseArgs } from 'node:util';
import { codeOf, diagnose, KilnError, messageOf, UsageError } from '../base/errors.ts';
import { didYouMean } from '../base/text.ts';
import { type ProjectOptions, VERSION } from '../index.ts';
import type { Command, Flag } from './command.ts';
import { translatePolyphaseArguments } from './polyphase-arguments.ts';
import { Terminal } from './terminal.ts';

/** Each is the default export of commands/NAME.ts. */
const COMMANDS =
  'build init watch serve bundle info extract verify diff patch package run doctor explain report cache worker'.split(
    ' ',
  );

const EVERYWHERE = {
  config: { short: 'c', value: 'FILE', help: 'The project file (default: kiln.toml)' },
  profile: { value: 'NAME', help: 'Apply [profile.NAME], with an output folder of its own' },
  preset: { value: 'NAME', help: 'lossless, web, desktop or mobile' },
  jobs: { short: 'j', value: 'N', help: 'How many threads cook at once (default: one per core)' },
  json: { help: 'Print the result as JSON on standard output' },
  verbose: { short: 'v', help: 'Say what is done to each asset, and why' },
  quiet: { short: 'q', help: 'Print only errors' },
  help: { short: 'h', help: 'Show help' },
  version: { help: 'Show the version' },
} satisfies Record<string, Flag>;

export interface Dialect {
  /** The name that the program was called by. */
  program: string;
  project?: ProjectOptions;
  /** Commands that behave differently under this name. */
  commands?: Record<string, Command>;
}

async function loadCommand(name: string, dialect: Dialect): Promise<Command> {
  if (!COMMANDS.includes(name)) throw new UsageError(`there is no command "${name}"${didYouMean(name, COMMANDS)}`);
  return dialect.commands?.[name] ?? (await import(`./commands/${name}.ts`)).default;
}

function parse(args: string[], flags: Record<string, Flag>, strict: boolean) {
  const options = Object.entries(flags).map(([name, { value, short, multiple = false }]) => {
    return [
      name,
      { type: value ? ('string' as const) : ('boolean' as const), multiple, ...(short && { short }) },
    ] as const;
  });
  try {
    return parseArgs({ args, options: Object.fromEntries(options), strict, allowPositionals: true });
  } catch (error) {
    const unknown = codeOf(error) === 'ERR_PARSE_ARGS_UNKNOWN_OPTION' && /'(.*?)'/.exec(messageOf(error))?.[1];
    if (!unknown) throw new UsageError(messageOf(error));
    throw new UsageError(
      `there is no option ${unknown}${didYouMean(
        unknown,
        Object.keys(flags).map((name) => `--${name}`),
        3,
      )}`,
    );
  }
}

async function dispatch(args: string[], dialect: Dialect, terminal: Terminal): Promise<boolean> {
  const build = await loadCommand('build', dialect);
  const [named] = parse(args, { ...EVERYWHERE, ...build.flags }, false).positionals;
  if (named === 'help')
    return dispatch([...args.filter((argument) => argument !== 'help'), '--help'], dialect, terminal);
  const command = named === undefined ? build : await loadCommand(named, dialect);
  const { values, positionals } = parse(args, { ...EVERYWHERE, ...command.flags }, true);

  if (values.version) {
    terminal.result({ version: VERSION }, VERSION);
    return true;
  }
  if (values.help) {
    const { commandHelp, overview } = await import('./help.ts');
    const all = () =>
      Promise.all(COMMANDS.map(async (name): Promise<[string, Command]> => [name, await loadCommand(name, dialect)]));
    const text = named
      ? commandHelp(dialect.program, named, command, EVERYWHERE)
      : overview(dialect.program, await all(), EVERYWHERE);
    terminal.result({ help: text }, text);
    return true;
  }

  const operands = positionals.slice(1);
  const expected = command.operands ?? [];
  const missing = expected.slice(operands.length).find((operand) => !operand.startsWith('['));
  if (missing) throw new UsageError(`"${named}" needs ${missing}`);
  if (operands.length > expected.length)
    throw new UsageError(`"${named}" does not take "${operands[expected.length]}"`);
  const { config, profile, preset, jobs } = values as Record<string, string | undefined>;
  const project = { ...dialect.project, config, profile, preset, jobs: jobs === undefined ? undefined : Number(jobs) };
  return command.run({ operands, flags: values as never, project, terminal });
}

/** Runs a command line, and ends the process with its status. */
export async function runCli(args: string[], dialect: Dialect = { program: 'kiln' }): Promise<never> {
  // Standard output is for results, whatever a plugin prints as it loads.
  console.log = console.info = console.debug = (...values) => console.error(...values);
  const terminal = new Terminal(parse(args, EVERYWHERE, false).values as Record<string, boolean>);
  let status: number;
  try {
    status = (await dispatch(translatePolyphaseArguments(args), dialect, terminal)) ? 0 : 1;
  } catch (error) {
    status = error instanceof UsageError ? 2 : 1;
    const diagnostic = diagnose(error, '');
    terminal.diagnostic(diagnostic);
    if (status === 2) terminal.say(`"${dialect.program} --help" shows the usage.`);
    else if (!(error instanceof KilnError) && !codeOf(error)) terminal.say((error as Error).stack ?? '');
    terminal.result({ cooked: 0, restored: 0, unchanged: 0, removed: 0, failed: 0, diagnostics: [diagnostic] });
  }
  // Waiting for threads and codecs to wind down would only cost time.
  await terminal.flush();
  process.exit(status);
}
