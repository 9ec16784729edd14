import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { KilnError } from '../../base/errors.ts';
import { isConsole, type Platform } from '../../engines/polyphase/platforms.ts';
import { devkitEnvironment, devkitTools } from '../consoles/devkit.ts';
import { findMake, runMake } from '../native/build-tools.ts';
import type { Tool } from '../target.ts';
import { findProgram, pathOf } from '../toolchain/find.ts';
import { runTool } from '../toolchain/run.ts';
import type { Game } from './game.ts';

const COPY = 'Makefile_TEMP';
const SUFFIXES: Partial<Record<Platform, string>> = { linux: 'Linux_Game', gamecube: 'GCN', wii: 'Wii', '3ds': '3DS' };
const IN_DOCKER = { engine: '/kiln/engine', project: '/kiln/project' };

/** A game whose engine was found. */
export type Buildable = Game & Required<Pick<Game, 'engineDir' | 'buildDir'>>;

const findDocker = ({ setup }: Game) =>
  findProgram(setup, 'docker', 'install Docker, or set docker = false under [polyphase]');

/** A project with code but no makefile of its own uses the engine's. */
function makefileOf({ platform, buildDir, engineDir }: Buildable): string {
  const candidates = [buildDir, join(engineDir, 'Standalone')].map((folder) =>
    join(folder, `Makefile_${SUFFIXES[platform]}`),
  );
  return candidates.find(existsSync) ?? candidates[0];
}

export function makeTools(game: Buildable): Tool[] {
  const { setup, platform } = game;
  if (game.table.docker) return [findDocker(game)];
  return [findMake(setup), ...(isConsole(platform) ? devkitTools(platform, makefileOf(game)) : [])];
}

/** The makefiles expect the project to lie inside the engine's folder, and the 3DS one has a stand-in for a title. */
function adapt(makefile: string, { name, buildDir }: Buildable, engine: string): string {
  const isBesideEngine = engine !== IN_DOCKER.engine && join(buildDir, '..') === join(engine);
  const root = engine.replaceAll('\\', '/').replaceAll('$', '$$$$').replaceAll('#', '\\#');
  // The title passes through make and then a shell.
  const title = name.replace(/[$#`'"\\]/g, '');
  return makefile.replace(
    /(\$\(CURDIR\)\/)?\.\.\/(Engine|External)\b|\$\(CURDIR\)\/Makefile_3DS|PolyphaseApp/g,
    (found, _, folder) => {
      if (folder) return isBesideEngine ? found : `${root}/${folder}`;
      return found === 'PolyphaseApp' ? title : `$(CURDIR)/${COPY}`;
    },
  );
}

/** The image lends its toolchain alone: the content that gets built in is still what Kiln staged. */
function makeInDocker(game: Buildable): Promise<string> {
  const { setup, engineDir, buildDir, table } = game;
  const volumes = ['-v', `${engineDir}:${IN_DOCKER.engine}`, '-v', `${buildDir}:${IN_DOCKER.project}`];
  const user = process.getuid ? ['--user', `${process.getuid()}:${process.getgid?.()}`] : [];
  const make = ['make', '-C', IN_DOCKER.project, '-f', COPY, '-j', String(availableParallelism())];
  return runTool(setup, [pathOf(findDocker(game)), 'run', '--rm', ...user, ...volumes, table.docker_image, ...make]);
}

/** Runs an adapted copy of the platform's makefile. */
export async function makeGame(game: Buildable): Promise<void> {
  const { setup, platform, buildDir, table } = game;
  const source = makefileOf(game);
  if (!existsSync(source)) throw new KilnError('the makefile was not found', { file: source });
  const copy = join(buildDir, COPY);
  writeFileSync(copy, adapt(readFileSync(source, 'utf8'), game, table.docker ? IN_DOCKER.engine : game.engineDir));
  try {
    if (table.docker) await makeInDocker(game);
    else await runMake(setup, copy, ['-C', buildDir], isConsole(platform) ? devkitEnvironment(platform) : {});
  } finally {
    rmSync(copy, { force: true });
  }
}
