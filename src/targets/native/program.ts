import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { KilnError } from '../../base/errors.ts';
import { HEADER_SIZE } from '../../pack/kpak-layout.ts';
import { looseAssets, PACK_NAME, packAssets, staysLoose } from '../assets.ts';
import type { Program } from '../desktop/app.ts';
import { entryFile, entryKind, includedFiles } from '../entry.ts';
import { checkExecutable, HOST, type System } from '../executable.ts';
import { merge, under } from '../files.ts';
import { placeFiles } from '../place.ts';
import { configuredPath } from '../project-files.ts';
import type { Setup } from '../target.ts';
import { pathOf } from '../toolchain/find.ts';
import { runTool } from '../toolchain/run.ts';
import { compileNative, findBuilder } from './compile.ts';
import { choosesCompiler, desktopToolchain, findStrip } from './compilers.ts';
import { embeddingOf, generatedFolder, generatedSources, scriptFiles } from './generated.ts';

/** The executable to ship without compiling, if one is configured and can be used. */
function prebuiltExecutable(setup: Setup): string | undefined {
  const { prebuilt } = setup.config.package;
  return prebuilt && !setup.headless && !setup.embedded ? configuredPath(setup, 'prebuilt', prebuilt) : undefined;
}

/** A build that does not depend on the generated source would ship old assets, or none, without a word. */
export function checkEmbedded(setup: Setup, executable: string): void {
  const header = readFileSync(join(setup.workDir, 'packs', PACK_NAME)).subarray(0, HEADER_SIZE);
  if (readFileSync(executable).includes(header)) return;
  const source = `${setup.config.package.generated_dir}/EmbeddedAssets.c`;
  throw new KilnError(`it does not hold the current assets; the build must depend on, compile and use ${source}`, {
    file: executable,
  });
}

async function strip(setup: Setup, system: System, executable: string): Promise<string> {
  const tool = findStrip(setup, system);
  if (!tool) return executable;
  const stripped = join(setup.workDir, 'stripped');
  const command = [pathOf(tool), ...(system === 'macos' ? ['-x'] : []), '-o', stripped, executable];
  await runTool(setup, command, { env: { SOURCE_DATE_EPOCH: '0' } });
  return stripped;
}

/** A C or C++ game, built by its own Makefile, CMake project or command. */
export function nativeProgram(system: System): Program {
  return {
    summary: 'your C or C++ build, with generated sources for its assets',
    tools(setup) {
      if (prebuiltExecutable(setup)) return [];
      const tools = [findBuilder(setup), ...desktopToolchain(setup, system).tools, findStrip(setup, system)];
      return tools.filter((tool) => tool !== undefined);
    },
    before(setup) {
      if (!prebuiltExecutable(setup) && !setup.config.package.command) entryFile(setup, ['make', 'cmake']);
    },
    async pack(context) {
      const { config, embedded } = context;
      // kiln.h reads compressed entries only in a build that links zstd.
      const packs = await packAssets(context, { level: config.bundle.level ?? 0, single: true });
      const scripts = scriptFiles(context);
      if (!prebuiltExecutable(context)) {
        const isVisualStudio = HOST === 'windows' && entryKind(config) === 'cmake' && !choosesCompiler(context);
        const pack = embedded ? packs.files.get(packs.source) : undefined;
        const sources = generatedSources(
          context,
          pack,
          embedded ? scripts : new Map(),
          embeddingOf(context, isVisualStudio),
        );
        await placeFiles(generatedFolder(context), sources);
      }
      if (embedded) return includedFiles(context);
      const loose = staysLoose(context) ? [looseAssets(context).files] : [];
      return merge(
        includedFiles(context),
        packs.files,
        under(basename(config.package.scripts_dir ?? ''), scripts),
        ...loose,
      );
    },
    async compile(context) {
      const prebuilt = prebuiltExecutable(context);
      if (prebuilt) return prebuilt;
      const executable = await compileNative(context, desktopToolchain(context, system));
      checkExecutable(executable, { file: executable }, system);
      if (context.embedded) checkEmbedded(context, executable);
      return strip(context, system, executable);
    },
  };
}
