import { defaultTargets } from '../../index.ts';
import { defineCommand } from '../command.ts';
import { namedTarget, packageAndReport, TARGET_SWITCHES } from './package.ts';

export default defineCommand({
  summary: 'Package for development, then launch',
  flags: {
    target: {
      short: 't',
      value: 'NAME',
      help: "Default: [package] target, or web for an HTML entry, otherwise this system's",
    },
    ...TARGET_SWITCHES,
    embedded: { help: 'Put the assets inside the executable or page' },
  },
  async run({ flags, project, terminal }) {
    const { configured, local } = await defaultTargets(project);
    const target = namedTarget(flags) ?? configured ?? local;
    const result = await packageAndReport(terminal, { ...project, target, dev: true, embedded: flags.embedded });
    if (result.ok) await result.launch();
    return result.ok;
  },
});
