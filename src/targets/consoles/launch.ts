import type { LaunchContext } from '../target.ts';
import { findProgram, pathOf } from '../toolchain/find.ts';
import { runTool } from '../toolchain/run.ts';
import type { Console } from './devkit.ts';

const DOLPHIN = { names: ['dolphin-emu', 'Dolphin'], options: ['--batch', '--exec'] };
const EMULATORS = { gamecube: DOLPHIN, wii: DOLPHIN, '3ds': { names: ['azahar', 'citra-qt', 'citra'], options: [] } };
const EMULATOR_FOLDERS = ['/usr/games', '/Applications/Dolphin.app/Contents/MacOS'];

/** Starts the game in an emulator, or with `[package] launcher`, such as `wiiload` or `3dslink`. */
export async function launchOn(console: Console, context: LaunchContext): Promise<void> {
  const { launcher } = context.config.package;
  const { names, options } = launcher ? { names: [launcher[0]], options: launcher.slice(1) } : EMULATORS[console];
  const install = 'install it, or set [package] launcher to the command that starts a game';
  const program = pathOf(findProgram(context, names, install, EMULATOR_FOLDERS));
  await runTool(context, [program, ...options, context.product], { cwd: context.outputDir, interactive: true });
}
