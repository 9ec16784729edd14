import { copyFileSync, existsSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import * as v from 'valibot';
import { KilnError } from '../../base/errors.ts';
import { readIfPresent } from '../../base/files.ts';
import { addonsOf } from '../../engines/polyphase/folders.ts';
import { readJsonFile } from '../../engines/polyphase/json-file.ts';
import { readKeyValues } from '../../engines/polyphase/key-values.ts';
import { isDesktop } from '../../engines/polyphase/platforms.ts';
import { read3dsx } from '../../media/console/3dsx.ts';
import { findGradle, runGradle } from '../android/gradle.ts';
import { smdhOf, withRomfs } from '../consoles/attach.ts';
import { withProgram } from '../consoles/program.ts';
import { checkExecutable } from '../executable.ts';
import type { Content, Files, Tool } from '../target.ts';
import { findProgram, pathOf } from '../toolchain/find.ts';
import { runTool } from '../toolchain/run.ts';
import { EXTENSIONS, type Game } from './game.ts';
import { type Buildable, makeGame, makeTools } from './make.ts';

const STANDALONE_PROGRAM = 'Polyphase';
/** A linker that fails can leave a stub. */
const MIN_PROGRAM_SIZE = 1024;
const BUILD_FOLDERS = { linux: 'Linux', gamecube: 'GCN', wii: 'Wii', '3ds': '3DS' };

const VISUAL_STUDIO_FOLDERS = ['2022', '2019'].flatMap((year) =>
  ['Community', 'Professional', 'Enterprise'].flatMap((edition) =>
    [process.env.ProgramFiles, process.env['ProgramFiles(x86)']].flatMap((programs) =>
      programs ? join(programs, 'Microsoft Visual Studio', year, edition, 'Common7/IDE') : [],
    ),
  ),
);

const addonSchema = v.object({ native: v.optional(v.object({ target: v.optional(v.string(), 'engine') })) });

const isBuildable = (game: Game): game is Buildable => game.engineDir !== undefined;
const configurationOf = ({ steam }: Game) => (steam ? 'ReleaseSteam' : 'Release');
const findDevenv = ({ setup }: Game) =>
  findProgram(setup, 'devenv', 'install Visual Studio with its C++ tools', VISUAL_STUDIO_FOLDERS);
const findStrip = ({ setup, platform }: Game) =>
  platform === 'linux' && !setup.dev && setup.config.package.strip
    ? [findProgram(setup, 'strip', 'install binutils, or set [package] strip = false')]
    : [];

/** Where the toolchain may leave the program. Makefiles name it after the game, its folder, or the engine. */
function productsOf(game: Buildable): string[] {
  const { platform, buildDir } = game;
  if (platform === 'android') return [];
  const folder = platform === 'windows' ? `Windows/x64/${configurationOf(game)}` : BUILD_FOLDERS[platform];
  const names = game.standalone ? [STANDALONE_PROGRAM] : [game.name, basename(buildDir), STANDALONE_PROGRAM];
  return [...new Set(names)].map((name) => join(buildDir, 'Build', folder, `${name}${EXTENSIONS[platform]}`));
}

/** The engine's own program, where a game of scripts can use it as it is. It cannot hold embedded content. */
export function prebuiltProgram(game: Game): string | undefined {
  const { headless, embedded } = game.setup;
  if (!isBuildable(game) || !game.standalone || !isDesktop(game.platform) || headless || embedded) return undefined;
  refuseNativeAddons(game);
  return productsOf(game).find(existsSync);
}

export function compileTools(game: Game): Tool[] {
  if (!isBuildable(game)) {
    return [
      { name: 'the Polyphase engine', path: undefined, install: 'set engine_dir under [pipeline], or POLYPHASE_PATH' },
    ];
  }
  if (prebuiltProgram(game)) return [];
  if (game.platform === 'android') return [findGradle(game.setup, join(game.buildDir, 'Android'))];
  return game.platform === 'windows' ? [findDevenv(game)] : [...makeTools(game), ...findStrip(game)];
}

/** The editor splices such addons into the build. Without that, the game would start and lack them. */
function refuseNativeAddons({ setup }: Game): void {
  for (const addon of addonsOf(setup.config.root)) {
    const file = join(setup.config.root, 'Packages', addon, 'package.json');
    const bytes = readIfPresent(file);
    const native = bytes && readJsonFile(addonSchema, bytes, file).native;
    if (!native || native.target === 'editor') continue;
    throw new KilnError('Kiln does not compile native addons; use --no-compile, or package in the editor', { file });
  }
}

function buildSolution(game: Buildable): Promise<string> {
  const { setup, engineDir, standalone, name } = game;
  const own = readKeyValues(game.projectFile).get('solution')?.replaceAll('\\', '/');
  const solution = own ? resolve(setup.config.root, own) : join(engineDir, 'Polyphase.sln');
  const build = ['/Build', `${configurationOf(game)}|x64`, '/Project', standalone ? 'Standalone' : name];
  return runTool(setup, [pathOf(findDevenv(game)), solution, ...build]);
}

/**
 * Builds, and takes the new program away. Any earlier one is set aside meanwhile and then put back, so a build that
 * makes nothing cannot ship it, and a program that holds this game's content is never reused as a prebuilt one.
 */
async function buildFresh(game: Buildable): Promise<string> {
  const products = productsOf(game);
  const aside = (file: string) => `${file}.before-kiln`;
  const taken = join(game.setup.workDir, `program${EXTENSIONS[game.platform]}`);
  // One that is still aside was left by a run that was killed, and is the user's.
  for (const file of products.filter(existsSync)) {
    if (existsSync(aside(file))) rmSync(file);
    else renameSync(file, aside(file));
  }
  try {
    await (game.platform === 'windows' ? buildSolution(game) : makeGame(game));
    const made = products.find(existsSync);
    if (!made || statSync(made).size < MIN_PROGRAM_SIZE) {
      throw new KilnError('the build did not make this program', { file: made ?? products[0] });
    }
    copyFileSync(made, taken);
    return taken;
  } finally {
    for (const file of products) {
      rmSync(file, { force: true });
      if (existsSync(aside(file))) renameSync(aside(file), file);
    }
  }
}

/** The project template's makefile has its RomFS line commented out. */
async function ensureRomfs({ setup }: Game, file: string, files: Files): Promise<Content> {
  const ours = await smdhOf(setup);
  return withProgram(setup, file, (bytes) => {
    const executable = read3dsx(bytes);
    return executable.romfs ? bytes : withRomfs({ ...executable, smdh: executable.smdh ?? ours }, files);
  });
}

/** Runs the platform's toolchain on what was staged, and returns the program. */
export async function compileGame(game: Game, files: Files): Promise<Content> {
  const { setup, platform } = game;
  if (!isBuildable(game)) throw new KilnError('the Polyphase engine was not found');
  refuseNativeAddons(game);
  if (platform === 'android') return runGradle(setup, join(game.buildDir, 'Android'));
  const file = await buildFresh(game);
  if (platform === 'windows') checkExecutable(`${game.name}.exe`, { file }, 'windows');
  for (const strip of findStrip(game)) await runTool(setup, [pathOf(strip), '--strip-debug', file]);
  const needsRomfs = platform === '3ds' && setup.embedded && readFileSync(file).toString('latin1', 0, 4) === '3DSX';
  return needsRomfs ? ensureRomfs(game, file, files) : { file, executable: true };
}
