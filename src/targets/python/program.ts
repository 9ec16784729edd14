import { dirname, join } from 'node:path';
import { looseAssets, PACK_NAME, staysLoose } from '../assets.ts';
import { besideExecutable, type Program } from '../desktop/app.ts';
import { entryFile, includedFiles } from '../entry.ts';
import { HOST, type System } from '../executable.ts';
import { filesBelow, merge, pathsOf } from '../files.ts';
import { placeFiles } from '../place.ts';
import { codeBelow } from '../project-files.ts';
import type { Setup } from '../target.ts';
import { buildExtensions, extensionCompiler, moduleName } from './extensions.ts';
import { freeze } from './pyinstaller.ts';
import { packForPython, vendorFiles } from './reader.ts';
import { findPython } from './tools.ts';
import { ensureVenv, type Venv } from './venv.ts';

/** A Python game, frozen by PyInstaller. */
export function pythonProgram(system: System): Program {
  let made: Promise<Venv> | undefined;
  const venvOf = (setup: Setup) => {
    made ??= ensureVenv(setup, setup.config.package.dependencies);
    return made;
  };
  return {
    summary: 'one executable, made with PyInstaller',
    tools(setup) {
      const install = 'PyInstaller only builds for the system it runs on, so package there';
      if (system !== HOST) return [{ name: `a ${system} host`, path: undefined, install }];
      return [
        findPython(setup),
        ...setup.config.package.extensions.flatMap((path) => extensionCompiler(setup, path) ?? []),
      ];
    },
    async before(setup) {
      entryFile(setup);
      // PyInstaller is a tool too: if it cannot be had, that is known before any cooking.
      if (setup.compiles) await venvOf(setup);
    },
    async pack(context) {
      const { embedded } = context;
      const assets = staysLoose(context) ? looseAssets(context) : await packForPython(context);
      const library = vendorFiles(
        context,
        embedded ? assets.source : besideExecutable(system, assets.source),
        embedded,
      );
      await placeFiles(join(context.workDir, 'library'), merge(library, embedded ? assets.files : new Map()), {
        adopt: true,
      });
      return merge(includedFiles(context), embedded ? new Map() : assets.files);
    },
    async compile(context) {
      const { extensions, arguments: own } = context.config.package;
      const entry = entryFile(context);
      const venv = await venvOf(context);
      const folders = [join(context.workDir, 'library'), await buildExtensions(context, venv)];
      const options = [
        ...folders.flatMap((folder) => ['--paths', folder]),
        ...extensions.flatMap((source) => ['--hidden-import', moduleName(source)]),
        // From the spec file's folder, since a colon in the path would be taken for the separator.
        ...(context.embedded ? ['--add-data', `../library/${PACK_NAME}:.`] : []),
        ...own,
      ];
      const inputs = () => [
        ...pathsOf(codeBelow(context, context.config.root)),
        ...pathsOf(codeBelow(context, dirname(entry))),
        ...folders.flatMap((folder) => pathsOf(filesBelow(folder))),
      ];
      return freeze(context, venv, { entry, options, inputs });
    },
  };
}
