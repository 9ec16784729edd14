import { serve } from '../../index.ts';
import { defineCommand } from '../command.ts';
import { reportTo, untilStopped } from './watch.ts';

export default defineCommand({
  summary: 'Watch, and serve the game with hot reload and the dashboard',
  flags: {
    host: { value: 'HOST', help: 'The address to listen on (default: 127.0.0.1; 0.0.0.0 lets other machines in)' },
    port: { value: 'N', help: 'Default: the first free one from 8000' },
    build: { help: 'Finish the first build before listening, and stop if it fails' },
    'no-auto-build': { help: "Build only when the dashboard's Build button is pressed" },
  },
  async run({ flags, project, terminal }) {
    const { url, dashboardUrl, networkUrls, hasGame } = await serve({
      ...project,
      ...reportTo(terminal),
      host: flags.host,
      port: flags.port === undefined ? undefined : Number(flags.port.trim() || Number.NaN),
      buildFirst: flags.build,
      manual: flags['no-auto-build'],
    });
    const lines = [
      ...(hasGame ? [`game       ${url}`] : []),
      `dashboard  ${dashboardUrl}`,
      ...networkUrls.map((address) => `network    ${address}`),
    ];
    terminal.result({ url, dashboardUrl, networkUrls }, lines.join('\n'));
    return untilStopped();
  },
});
