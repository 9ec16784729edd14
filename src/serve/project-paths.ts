import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isWithin, joinPath, relativePath } from '../base/paths.ts';
import type { Config } from '../config/config.ts';
import { locate } from '../config/locations.ts';
import { PROJECT_FILES } from '../engines/index.ts';
import { CONFIG_NAME } from '../project/find-config.ts';
import type { Project, ProjectOptions } from '../project/project.ts';
import type { Watched } from './watch-paths.ts';

/** What a change at a path calls for: opening the project again, a build, or a look at the outputs. */
export type Role = 'project' | 'source' | 'output';

export interface ProjectPaths extends Watched {
  roleOf(path: string): Role | undefined;
}

/** Folders that builds and packages write. */
export function writtenFolders({ root, cacheDir, outputDir, baseOutputDir }: Config): string[] {
  return [cacheDir, outputDir, baseOutputDir, join(root, 'dist')];
}

/** The source paths that a file on disk has, by the mounts it lies in. */
export function sourcePathsOf({ mounts }: Config, file: string): string[] {
  return mounts
    .filter(({ folder }) => isWithin(folder, file))
    .map(({ prefix, folder }) => joinPath(prefix, relativePath(folder, file).normalize()));
}

export function pathsOfProject({ config, files, pluginsDir, builder }: Project): ProjectPaths {
  const { root, outputDir } = config;
  const code = [join(root, CONFIG_NAME), ...files.filter((file) => !/[\\/]node_modules[\\/]/.test(file))];
  const tools = [...builder.state().tools.keys()].filter((file) => isWithin(root, file));
  const sources = config.mounts.map(({ folder }) => folder);
  const skipped = writtenFolders(config);
  const isHidden = (folder: string, path: string) => /(^|\/)\.(?!\.(\/|$))/.test(relativePath(folder, path));
  const touches = (folder: string, path: string) =>
    isWithin(path, folder) || (isWithin(folder, path) && !isHidden(folder, path));
  const isPlugin = (path: string) => dirname(path) === pluginsDir && /^[^.].*\.[cm]?[jt]s$/.test(basename(path));
  const isProjectFile = (path: string) =>
    dirname(path) === root && PROJECT_FILES.some(([pattern]) => pattern.test(basename(path)));
  const isSource = (path: string) =>
    sources.some(
      (folder) => touches(folder, path) && !skipped.some((own) => isWithin(own, path) && !isWithin(own, folder)),
    );
  return {
    root,
    trees: [...sources, outputDir],
    files: [...code, ...tools, join(pluginsDir, 'any')],
    skipped,
    roleOf(path) {
      if ([...code, pluginsDir].some((file) => isWithin(path, file)) || isPlugin(path) || isProjectFile(path)) {
        return 'project';
      }
      if (isSource(path) || tools.some((file) => isWithin(path, file))) return 'source';
      return touches(outputDir, path) ? 'output' : undefined;
    },
  };
}

/** While a project cannot be opened, there is no telling which of its files will mend it. */
export function pathsOfBrokenProject(options: ProjectOptions, last?: Project): ProjectPaths {
  const cwd = locate(process.cwd(), options.cwd ?? '.');
  const named = locate(cwd, options.config ?? '.');
  const root = statSync(named, { throwIfNoEntry: false })?.isDirectory() ? named : dirname(named);
  const files = last?.files ?? [];
  return {
    root,
    trees: [root],
    files,
    skipped: last ? writtenFolders(last.config) : [],
    roleOf: (path) => (files.includes(path) || /^[^.]/.test(relativePath(root, path)) ? 'project' : undefined),
  };
}

/** Only the folder of the config. */
export function pathsBeforeOpening(options: ProjectOptions): ProjectPaths {
  const paths = pathsOfBrokenProject(options);
  return { ...paths, trees: [], files: [join(paths.root, CONFIG_NAME)] };
}
