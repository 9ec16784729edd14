import { join } from 'node:path';
import { stageGradleAssets } from '../android/gradle.ts';
import { placeFiles } from '../place.ts';
import type { Files } from '../target.ts';
import { checkHidden } from './content.ts';
import type { Game } from './game.ts';

/** These folders are the editor's own output, so its files there are replaced. */
const ADOPT = { adopt: true };

/** Writes the generated C++ into the project, and beside the engine's program if that is what gets built. */
export async function stageSources({ setup, buildDir }: Game, sources: Files): Promise<void> {
  for (const folder of new Set([setup.config.root, buildDir ?? setup.config.root])) {
    await placeFiles(join(folder, 'Generated'), sources, ADOPT);
  }
}

/** Puts the package where the toolchain will build it into the APK, or into the RomFS. */
export async function stageContent(game: Game, files: Files): Promise<void> {
  const { platform, setup, buildDir = setup.config.root } = game;
  if (platform === 'android') {
    await stageGradleAssets(join(buildDir, 'Android'), files, ADOPT);
    checkHidden(game, join(buildDir, 'Android/app/src/main/assets'));
  } else if (platform === '3ds') {
    // The makefile needs the folder even when it is empty.
    const romfs = join(buildDir, 'Intermediate/Romfs');
    await placeFiles(romfs, setup.embedded ? files : new Map(), ADOPT);
    checkHidden(game, romfs);
  }
}
