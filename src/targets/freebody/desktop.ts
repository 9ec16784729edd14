import { dirname, join } from 'node:path';
import { relativePath } from '../../base/paths.ts';
import { fillTemplate, python } from '../../base/template.ts';
import { ENGINE_PACKAGE } from '../../engines/freebody/installation.ts';
import { includedFiles } from '../entry.ts';
import { checkExecutable, HOST, type System } from '../executable.ts';
import { filesBelow, isOnDisk, merge, pathsOf } from '../files.ts';
import { placeFiles } from '../place.ts';
import { codeBelow } from '../project-files.ts';
import { freeze } from '../python/pyinstaller.ts';
import { findPython } from '../python/tools.ts';
import { ensureVenv } from '../python/venv.ts';
import { defineTarget, type Files, type PackageContext, type Setup, type Target } from '../target.ts';
import { runTool } from '../toolchain/run.ts';
import { assetPacks, placeFonts } from './assets.ts';
import { CPP_REQUIREMENTS, compileCppScripts, hasCppScripts } from './cpp-scripts.ts';
import { checkSettings, codeFiles, codeFolder, mainFile } from './game-files.ts';
import { enginePython, engineTool, installationOf, libraryFiles } from './libraries.ts';
import { engineRequirements, isFbusl } from './requirements.ts';

const LISTS: Record<System, string> = { linux: 'LINUX', windows: 'WINDOWS', macos: 'DARWIN' };
const LAUNCHER = 'play.py';

/** The engine and FBUSL are copied rather than installed, which would leave build files in their checkouts. */
async function freezeGame(setup: Setup, system: System): Promise<string> {
  const installation = installationOf(setup);
  const { dependencies, arguments: own } = setup.config.package;
  const withScripts = hasCppScripts(setup);
  const requirements = [
    ...dependencies,
    ...engineRequirements(installation.engine, ['GLOBAL', LISTS[system]]),
    ...(withScripts ? CPP_REQUIREMENTS : []),
  ].filter((requirement) => !(installation.fbusl && isFbusl(requirement)));
  const venv = await ensureVenv(setup, [...new Set(requirements)]);

  const library = join(setup.workDir, 'library');
  const libraries = libraryFiles(installation);
  await placeFiles(library, libraries, { adopt: true });
  const scripts = withScripts ? await compileCppScripts(setup, venv, library) : { options: [], files: [] };
  const native = `${ENGINE_PACKAGE}/lib`;
  const options = [
    '--windowed',
    ...scripts.options,
    ...[codeFolder(setup), library].flatMap((folder) => ['--paths', folder]),
    // From the spec file's folder, since a colon in the path would be taken for the separator.
    ...([...libraries.keys()].some((path) => path.startsWith(`${native}/`))
      ? ['--add-data', `../library/${native}:${native}`]
      : []),
    // PyOpenGL chooses its backends as it runs, where PyInstaller cannot see.
    ...['--collect-submodules', 'OpenGL'],
    ...own,
  ];
  const entry = mainFile(setup);
  const inputs = () => [
    ...pathsOf(codeBelow(setup, dirname(entry))),
    ...[...codeFiles(setup).values()].filter(isOnDisk).map(({ file }) => file),
    ...pathsOf(filesBelow(library)),
    ...scripts.files,
  ];
  return freeze(setup, venv, { entry, options, inputs });
}

/** A script that starts the game from its sources, as `fb run` does. */
function launcher(context: PackageContext): Files {
  const from = (path: string) => relativePath(context.outputDir, path);
  const { engine, fbusl } = installationOf(context);
  const main = mainFile(context);
  const folders = [dirname(main), codeFolder(context), ...[engine, fbusl].flatMap((at) => (at ? dirname(at) : []))];
  const script = fillTemplate('freebody/play.py.in', {
    ROOT: python(from(context.config.root)),
    MAIN: python(from(main)),
    FOLDERS: python([...new Set(folders)].map(from)),
    NAME: python(context.name),
  });
  return new Map([[LAUNCHER, script]]);
}

export function desktopTarget(system: System): Target {
  const product = ({ dev, fileName }: Setup) => (dev ? LAUNCHER : system === 'windows' ? `${fileName}.exe` : fileName);
  return defineTarget({
    name: system,
    summary: "FreeBodyEngine's three packs, and an executable made with PyInstaller",
    outputDir: ({ dev }) => (dev ? 'dev/desktop' : 'dist'),
    product,
    tools(setup) {
      if (setup.dev) return [];
      const install = 'PyInstaller only builds for the system it runs on, so package there';
      if (system !== HOST) return [{ name: `a ${system} host`, path: undefined, install }];
      return [findPython(setup), engineTool(installationOf(setup))];
    },
    before(setup) {
      checkSettings(setup);
      if (setup.compiles) mainFile(setup);
    },
    layout: async (context) =>
      context.dev ? launcher(context) : merge(await assetPacks(context), includedFiles(context)),
    async compile(files, context) {
      if (context.dev) return files;
      const executable = { file: await freezeGame(context, system), executable: true };
      checkExecutable(product(context), executable, system);
      return merge(files, new Map([[product(context), executable]]));
    },
    after: (context) => (context.dev ? placeFonts(context) : undefined),
    async launch(context) {
      await runTool(context, [enginePython(context), context.product], { interactive: true });
    },
  });
}
