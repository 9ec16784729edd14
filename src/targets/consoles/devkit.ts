import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent } from '../../base/files.ts';
import type { Tool } from '../target.ts';

const USUAL_FOLDERS = ['/opt/devkitpro', 'C:/devkitPro'];

const KITS = {
  gamecube: { kit: 'devkitPPC', group: 'gamecube-dev' },
  wii: { kit: 'devkitPPC', group: 'wii-dev' },
  '3ds': { kit: 'devkitARM', group: '3ds-dev' },
};

export type Console = keyof typeof KITS;

/** The variables that devkitPro's makefiles need: the user's own, or those of an install in the usual place. */
export function devkitEnvironment(console: Console): Record<string, string> {
  const { kit } = KITS[console];
  const root = process.env.DEVKITPRO || USUAL_FOLDERS.find((folder) => existsSync(join(folder, kit)));
  const folder = process.env[kit.toUpperCase()] || (root && `${root}/${kit}`);
  return { ...(root && { DEVKITPRO: root }), ...(folder && { [kit.toUpperCase()]: folder }) };
}

/** devkitPro, if this makefile uses it. One that names another compiler needs none. */
export function devkitTools(console: Console, makefile: string): Tool[] {
  if (!readIfPresent(makefile)?.includes('DEVKIT')) return [];
  const { kit, group } = KITS[console];
  const install = `install devkitPro's ${group} packages (devkitpro.org), and set DEVKITPRO to their folder`;
  return [{ name: kit, path: devkitEnvironment(console)[kit.toUpperCase()], install }];
}
