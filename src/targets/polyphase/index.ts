import { join } from 'node:path';
import { KilnError } from '../../base/errors.ts';
import { isConsole, PLATFORM_NAMES, PLATFORMS, type Platform } from '../../engines/polyphase/platforms.ts';
import { launchOn } from '../consoles/launch.ts';
import { merge } from '../files.ts';
import { defineTarget, type LaunchContext, type Setup, type Target, type TargetList } from '../target.ts';
import { compileGame, compileTools, prebuiltProgram } from './compile.ts';
import { checkHidden, hideContent } from './content.ts';
import { EXTENSIONS, gameOf } from './game.ts';
import { generateSources } from './generated.ts';
import { layOut } from './layout.ts';
import { stageContent, stageSources } from './stage.ts';

function refuseLaunch({ product }: LaunchContext): never {
  throw new KilnError('Kiln does not start it; put it on a device with adb install', { file: product });
}

function polyphaseTarget(name: string, platform: Platform): Target {
  const game = (setup: Setup) => gameOf(setup, platform);
  const product = (setup: Setup) => `${game(setup).name}${EXTENSIONS[platform]}`;
  return defineTarget({
    name,
    summary: `Packaged/${PLATFORM_NAMES[platform]}${name === 'steam' ? ', for Steam' : ''}`,
    outputDir: (setup) =>
      game(setup).table.output_directory.replaceAll('\\', '/') || join('Packaged', PLATFORM_NAMES[platform]),
    product,
    tools: (setup) => compileTools(game(setup)),
    layout: (context) => layOut(game(context), context.build),

    // Each step takes the one before's value, so nothing can be staged or compiled in before it is hidden.
    async pack(laidOut, context) {
      const own = game(context);
      const { files, compiledIn } = await hideContent(own, laidOut, context.build);
      const prebuilt = prebuiltProgram(own);
      await stageSources(own, generateSources(own, compiledIn, laidOut.get('Config.ini')));
      await stageContent(own, files);
      return prebuilt ? merge(files, new Map([[product(context), { file: prebuilt, executable: true }]])) : files;
    },
    async compile(files, context) {
      if (files.has(product(context))) return files;
      return merge(files, new Map([[product(context), await compileGame(game(context), files)]]));
    },
    after: (context) => checkHidden(game(context), context.outputDir),
    ...(isConsole(platform) && { launch: (context) => launchOn(platform, context) }),
    ...(platform === 'android' && { launch: refuseLaunch }),
  });
}

export const targets: TargetList = () => [
  ...PLATFORMS.map((platform) => polyphaseTarget(platform, platform)),
  polyphaseTarget('steam', 'windows'),
];
