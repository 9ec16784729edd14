import { type BuildEvent, openProject, traceBuild } from '../../index.ts';
import { defineCommand } from '../command.ts';
import { postponeOptimizing } from '../optimizer.ts';

export default defineCommand({
  summary: 'Cook the assets that changed',
  flags: {
    'dry-run': { help: 'List what would be done, and change nothing' },
    force: { help: 'Cook everything, using no cached result' },
    adopt: { help: "Replace files that Kiln did not write, where they lie at an output's path" },
    plugin: { value: 'NAME', help: "Cook only this plugin's assets, and leave other outputs alone" },
    queue: { value: 'URL', help: 'Send costly steps to the workers on this Valkey or Redis server' },
    trace: { value: 'FILE', help: 'Write a timeline of the jobs, for Perfetto' },
    'source-dir': { value: 'DIR', help: 'Read sources from this folder' },
    'output-dir': { value: 'DIR', help: 'Write outputs to this folder' },
    'plugins-dir': { value: 'DIR', help: 'Load plugins from this folder (default: plugins)' },
  },
  async run({ flags, project: options, terminal }) {
    const folders = {
      sourceDir: flags['source-dir'],
      outputDir: flags['output-dir'],
      pluginsDir: flags['plugins-dir'],
    };
    const project = await openProject({ ...options, ...folders });
    const { 'dry-run': dryRun, force, adopt, plugin, queue } = flags;
    const onEvent = (event: BuildEvent) => {
      postponeOptimizing(event);
      terminal.onEvent(event);
    };
    const build = { dryRun, force, adopt, plugin, queue, onEvent: dryRun ? undefined : onEvent };
    const result = await (flags.trace === undefined ? project.build(build) : traceBuild(project, flags.trace, build));
    if (dryRun)
      for (const { key, outcome, reason } of result.changes) terminal.say(`would be ${outcome}: ${key} (${reason})`);
    terminal.result(terminal.summarize(result));
    if (dryRun) terminal.say('That was a dry run: nothing was changed.');
    return result.ok;
  },
});
