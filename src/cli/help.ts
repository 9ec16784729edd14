import type { Command, Flag } from './command.ts';

function columns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n');
}

function flagRows(flags: Record<string, Flag>): string {
  return columns(
    Object.entries(flags).map(([name, { short, value, help }]) => [
      `${short ? `-${short},` : '   '} --${name}${value ? ` ${value}` : ''}`,
      help,
    ]),
  );
}

const usage = (name: string, command: Command) => [name, ...(command.operands ?? [])].join(' ');

export function commandHelp(program: string, name: string, command: Command, everywhere: Record<string, Flag>): string {
  const own = command.flags ? `Options:\n${flagRows(command.flags)}\n\n` : '';
  return `Usage: ${program} ${usage(name, command)} [options]\n\n${command.summary}\n\n${own}Options of every command:\n${flagRows(everywhere)}`;
}

export function overview(program: string, commands: [string, Command][], everywhere: Record<string, Flag>): string {
  return `Usage: ${program} [command] [options]

Cooks a game's assets, redoing only what changed, and packages the game. With no command, it builds.

Commands:
${columns(commands.map(([name, command]) => [usage(name, command), command.summary]))}

Options of every command:
${flagRows(everywhere)}

"${program} COMMAND --help" lists a command's own options.
Exit status: 0 all done, 1 something failed, 2 wrong usage.`;
}
