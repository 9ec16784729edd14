import { command } from '../../plugins/command/plugin.ts';
import type { Engine } from '../engine.ts';
import { platformOfTarget } from './platforms.ts';
import { oct, spirv } from './plugins.ts';
import { polyphaseTable } from './settings.ts';

export const polyphase: Engine = {
  name: 'polyphase',
  plugins: [oct, spirv, command],
  tables: { polyphase: polyphaseTable },
  defaults: { pipeline: { source_dir: 'Assets', output_dir: 'Intermediate/Cooked' } },
  targetDefaults: (target) => (platformOfTarget(target) ? { oct: { platform: platformOfTarget(target) } } : {}),
  readProject: async (file, selection) => (await import('./project.ts')).readProject(file, selection),
  adoptsOutput: true,
};
