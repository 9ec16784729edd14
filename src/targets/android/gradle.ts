import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { KilnError } from '../../base/errors.ts';
import { filesBelow } from '../files.ts';
import { placeFiles } from '../place.ts';
import type { Content, Files, Setup, Tool } from '../target.ts';
import { findProgram, pathOf } from '../toolchain/find.ts';
import { runTool } from '../toolchain/run.ts';

/** The wrapper in a Gradle project's `folder`, or else the installed Gradle. */
export function findGradle(setup: Setup, folder: string): Tool {
  const wrapper = join(folder, process.platform === 'win32' ? 'gradlew.bat' : 'gradlew');
  if (!existsSync(wrapper)) return findProgram(setup, 'gradle', `install Gradle, or add its wrapper to ${folder}`);
  return findProgram(setup, wrapper, 'make it executable with chmod +x');
}

/** Puts `files` into the app's assets. The user's own files there stay. */
export function stageGradleAssets(folder: string, files: Files, options: { adopt?: boolean } = {}): Promise<void> {
  return placeFiles(join(folder, 'app/src/main/assets'), files, options);
}

/** Builds the debug variant under `--dev` and the release one otherwise, and returns its APK. Gradle skips what is done. */
export async function runGradle(setup: Setup, folder: string, args: string[] = []): Promise<Content> {
  const task = setup.dev ? 'assembleDebug' : 'assembleRelease';
  await runTool(setup, [pathOf(findGradle(setup, folder)), task, ...args], { cwd: folder });
  const outputs = join(folder, 'app/build/outputs/apk', setup.dev ? 'debug' : 'release');
  const apks = existsSync(outputs) ? [...filesBelow(outputs)].filter(([path]) => path.endsWith('.apk')) : [];
  if (apks.length !== 1)
    throw new KilnError(`expected one APK from ${task}, but found ${apks.length}`, { file: outputs });
  const [[name, apk]] = apks;
  if (name.endsWith('-unsigned.apk')) setup.say(`${name} is unsigned: add a signingConfig to the Gradle project`);
  return apk;
}
