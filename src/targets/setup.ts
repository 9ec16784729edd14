import { basename, join } from 'node:path';
import type { BuildEvent } from '../build/result.ts';
import type { Config } from '../config/config.ts';
import type { ProjectOptions } from '../project/project.ts';
import type { Setup } from './target.ts';

export interface PackageOptions extends Omit<ProjectOptions, 'outputDir'> {
  target: string;
  /** The package folder. Defaults to the target's own, usually `dist/NAME`. */
  packageDir?: string;
  /** Defaults to `[package] embedded`. */
  embedded?: boolean;
  /** Compiles even when nothing changed or a prebuilt executable is configured. */
  headless?: boolean;
  /** With false, everything is staged and no toolchain runs. */
  compile?: boolean;
  /** Replaces files that Kiln did not write, where they lie in the package's way. */
  adopt?: boolean;
  onEvent?(event: BuildEvent): void;
  /** Takes what tools print, a line at a time. */
  onLog?(line: string): void;
}

/** Leaves room, within 255 bytes, for an extension. */
const NAME_LENGTH = 60;

/** A name that every system takes for a file, and that no tool takes for an option. */
export function fileNameOf(name: string): string {
  const allowed = name.normalize().replace(/[<>:"/\\|?*\p{Cc}]/gu, '');
  const trimmed = [...allowed]
    .slice(0, NAME_LENGTH)
    .join('')
    .replace(/\s+/g, ' ')
    .replace(/^[ .-]+|[ .]+$/g, '');
  return trimmed.replace(/^(con|prn|aux|nul|com\d|lpt\d|assets)(?=\.|$)/i, '$1_') || 'game';
}

export function createSetup(config: Config, options: PackageOptions): Setup {
  const { target, dev = false } = options;
  const name = config.package.name ?? basename(config.root);
  const variant = [target, config.profile, dev && 'dev'].filter(Boolean).join('-');
  return {
    config,
    target,
    name,
    fileName: fileNameOf(name),
    dev,
    embedded: options.embedded ?? config.package.embedded,
    headless: options.headless ?? false,
    compiles: options.compile ?? true,
    workDir: join(config.cacheDir, 'package', variant),
    say: (text) => options.onEvent?.({ kind: 'message', text }),
    log: (line) => options.onLog?.(line),
  };
}
