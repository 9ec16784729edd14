import type { ProjectOptions } from '../index.ts';
import type { Terminal } from './terminal.ts';

export interface Flag {
  help: string;
  /** What the value is called in the help, such as `FILE`. A flag without one is a switch. */
  value?: string;
  short?: string;
  multiple?: boolean;
}

type FlagValues<Flags> = {
  [Name in keyof Flags]?: Flags[Name] extends { multiple: true }
    ? string[]
    : Flags[Name] extends { value: string }
      ? string
      : boolean;
};

export interface Invocation<Flags> {
  operands: string[];
  flags: FlagValues<Flags>;
  /** From the flags that every command takes. */
  project: ProjectOptions;
  terminal: Terminal;
}

export interface Command<Flags = Record<string, Flag>> {
  summary: string;
  /** Their names in the help. Optional ones are in brackets: `['OLD', '[NEW]']`. */
  operands?: string[];
  flags?: Flags;
  /** Returns false if something failed and has been reported. A thrown `KilnError` is reported for it. */
  run(invocation: Invocation<Flags>): Promise<boolean>;
}

export function defineCommand<const Flags extends Record<string, Flag>>(command: Command<Flags>): Command<Flags> {
  return command;
}
