import { command } from '../../plugins/command/plugin.ts';
import type { Engine } from '../engine.ts';
import { NOT_SOURCES } from './names.ts';
import { fbfont, fbmesh, image, manifests, sharedAtlas } from './plugins.ts';
import { freebodyTable } from './settings.ts';

export const freebody: Engine = {
  name: 'freebody',
  plugins: [image, sharedAtlas, fbfont, fbmesh, manifests, command],
  tables: { freebody: freebodyTable },
  defaults: {
    pipeline: { ignore: NOT_SOURCES },
    package: {
      name: 'FreeBodyGame',
      entry: 'main.py',
      target: process.platform === 'win32' ? 'windows' : process.platform === 'darwin' ? 'macos' : 'linux',
      version: '0.1',
      orientation: 'portrait',
      permissions: ['INTERNET'],
    },
  },
  readProject: async (file, { engineDir }) => (await import('./project.ts')).readProject(file, engineDir),
  adoptsOutput: true,
};
