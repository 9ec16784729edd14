import { startWorker, UsageError } from '../../index.ts';
import { defineCommand } from '../command.ts';

export default defineCommand({
  summary: "Cook steps for other machines' builds, until stopped",
  flags: {
    queue: { value: 'URL', help: 'The Valkey or Redis server, such as redis://host:6379' },
    cache: { value: 'REMOTE', help: 'The shared cache, in place of [cache] remote' },
  },
  async run({ flags: { queue, cache }, project, terminal }) {
    if (!queue) throw new UsageError('"worker" needs --queue URL');
    const worker = await startWorker({ ...project, queue, cache, onMessage: (text) => terminal.say(text) });
    await new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
    await worker.close();
    return true;
  },
});
