import { command } from '../../plugins/command/plugin.ts';
import type { Engine } from '../engine.ts';
import { animation, atlas, mesh, scene, texture } from './plugins.ts';
import { readProject } from './project.ts';

const plugins = [texture, mesh, animation, scene, atlas, command];

export const forge: Engine = {
  name: 'forge',
  plugins,
  defaults: { pipeline: { source_dir: 'assets/raw', output_dir: 'assets/processed', cache_dir: '.forge-cache' } },
  readProject: (file, { warn }) => readProject(file, plugins, warn),
  adoptsOutput: true,
  skipsUnclaimed: true,
};
