import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { KilnError, UsageError } from '../base/errors.ts';
import { isWithin } from '../base/paths.ts';
import { didYouMean } from '../base/text.ts';
import type { BuildResult } from '../build/result.ts';
import { createCacheFolder } from '../cache/upkeep.ts';
import { type Project, type ProjectOptions, withProject } from '../project/project.ts';
import { zipFiles } from './archive.ts';
import { looseAssets } from './assets.ts';
import { entryKind } from './entry.ts';
import { HOST } from './executable.ts';
import { merge } from './files.ts';
import { placeFiles } from './place.ts';
import { targetsOf } from './registry.ts';
import { createSetup, type PackageOptions } from './setup.ts';
import type { Files, PackageContext, Setup, Target } from './target.ts';
import { findProgram, pathOf, requireTools } from './toolchain/find.ts';
import { runTool } from './toolchain/run.ts';

export interface PackageResult {
  /** False if an asset failed; the last good package is then untouched. Any other failure throws. */
  ok: boolean;
  build: BuildResult;
  outputDir: string;
  /** The absolute path of what a player opens, if it was made. */
  product?: string;
  /** Paths in the package. */
  files: string[];
  /** Starts the game, and resolves when it ends. */
  launch(): Promise<void>;
}

async function chooseTarget(project: Project, name: string): Promise<Target> {
  const targets = await targetsOf(project);
  const names = [...targets.keys()];
  const { config } = project;
  const stray = config.targetTables.find((table) => !targets.has(table));
  if (stray)
    throw new KilnError(`[target.${stray}] is for no target${didYouMean(stray, names)}`, { file: config.file });
  config.knownTargets = names;
  const target = targets.get(name);
  if (target) return target;
  throw new UsageError(`there is no target "${name}"${didYouMean(name, names, 2)}; choose from ${names.join(', ')}`);
}

function packageFolder(target: Target, setup: Setup, options: PackageOptions): string {
  const { config } = setup;
  const folder = options.packageDir
    ? resolve(options.cwd ?? '.', options.packageDir)
    : resolve(config.root, target.outputDir?.(setup) ?? join('dist', target.name));
  if (config.mounts.some((mount) => isWithin(folder, mount.folder) || isWithin(mount.folder, folder))) {
    throw new KilnError('the package folder overlaps a source folder; choose another with -o', { file: folder });
  }
  return folder;
}

async function runHooks(setup: Setup, commands: string[][], outputDir: string): Promise<void> {
  const env = { KILN_TARGET: setup.target, KILN_NAME: setup.name, KILN_PACKAGE_DIR: outputDir };
  for (const [program, ...args] of commands) {
    const tool = findProgram(setup, program, 'a [package] hook names it');
    await runTool(setup, [pathOf(tool), ...args], { env: { ...env, KILN_DEV: setup.dev ? '1' : '' } });
  }
}

async function assemble(target: Target, context: PackageContext, product?: string): Promise<Files> {
  const laidOut = (await target.layout?.(context)) ?? looseAssets(context).files;
  const packed = (await target.pack?.(laidOut, context)) ?? laidOut;
  if (!context.compiles) return packed;
  const compiled = (await target.compile?.(packed, context)) ?? packed;
  if (product && !compiled.has(product)) throw new KilnError(`the ${target.name} target did not make "${product}"`);
  await target.check?.(compiled, context);
  if (!context.config.package.zip) return compiled;
  const zip = await zipFiles(context, 'package.zip', compiled);
  return merge(compiled, new Map([[`${context.fileName}.zip`, zip]]));
}

/** The one flow of every target: cook, lay out, pack or embed, compile, check, move into place. */
export function packageGame(options: PackageOptions): Promise<PackageResult> {
  return withProject(options, async (project) => {
    const target = await chooseTarget(project, options.target);
    const setup = createSetup(project.config, options);
    const outputDir = packageFolder(target, setup, options);
    if (setup.compiles) requireTools(target.tools?.(setup) ?? []);
    await runHooks(setup, setup.config.package.before, outputDir);
    createCacheFolder(setup.config.cacheDir);
    mkdirSync(setup.workDir, { recursive: true });
    await target.before?.(setup);

    return project.withBuild({ onEvent: options.onEvent, adopt: options.adopt }, async (build) => {
      const name = target.product?.(setup);
      const launch = async () => {
        if (!name) throw new KilnError(`the ${target.name} target makes nothing that can be launched`);
        const product = join(outputDir, name);
        if (target.launch) await target.launch({ ...setup, outputDir, product });
        else await runTool(setup, [product], { cwd: outputDir, interactive: true });
      };
      if (!build.ok) return { ok: false, build, outputDir, files: [], launch };

      const context = { ...setup, build, outputDir };
      const files = await assemble(target, context, name);
      await placeFiles(outputDir, files, { adopt: options.adopt || project.engine.adoptsOutput, last: name });
      await target.after?.(context);
      await runHooks(setup, setup.config.package.after, outputDir);
      const product = name && files.has(name) ? join(outputDir, name) : undefined;
      return { ok: true, build, outputDir, product, files: [...files.keys()].sort(), launch };
    });
  });
}

export function defaultTargets(options: ProjectOptions): Promise<{ configured?: string; local: string }> {
  return withProject(options, async ({ config }) => ({
    configured: config.package.target,
    local: entryKind(config) === 'page' ? 'web' : HOST,
  }));
}
