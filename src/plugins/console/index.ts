import type { Tables } from '../../config/config.ts';
import { MAX_SIDE } from '../../media/console/formats.ts';
import { consoleTexture } from './plugin.ts';

export const plugins = [consoleTexture];

const TEXTURE_FILES = new Map([
  ['gamecube', 'tpl'],
  ['wii', 'tpl'],
  ['3ds', 't3x'],
]);

/** The settings that a console target starts from. Other targets get none. */
export function consoleDefaults(target: string): Tables {
  const texture_format = TEXTURE_FILES.get(target);
  return texture_format ? { console: { texture_format }, atlas: { max_size: MAX_SIDE } } : {};
}
