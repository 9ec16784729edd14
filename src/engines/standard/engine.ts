import { atlasPlugins } from '../../plugins/atlas/index.ts';
import { audioPlugins } from '../../plugins/audio/index.ts';
import { command } from '../../plugins/command/plugin.ts';
import { consoleDefaults, plugins as consolePlugins } from '../../plugins/console/index.ts';
import { dataPlugins } from '../../plugins/data/index.ts';
import { fontPlugins } from '../../plugins/font/index.ts';
import { meshPlugins } from '../../plugins/mesh/index.ts';
import { names } from '../../plugins/names/plugin.ts';
import { pixi } from '../../plugins/pixi/plugin.ts';
import { shaderPlugins } from '../../plugins/shader/index.ts';
import { texturePlugins } from '../../plugins/texture/index.ts';
import type { Engine } from '../engine.ts';

/** Writes only formats that engines already load. */
export const standard: Engine = {
  name: 'standard',
  plugins: [
    ...consolePlugins,
    ...texturePlugins,
    ...atlasPlugins,
    ...meshPlugins,
    ...fontPlugins,
    ...audioPlugins,
    ...shaderPlugins,
    ...dataPlugins,
    command,
    names,
    pixi,
  ],
  targetDefaults: consoleDefaults,
};
