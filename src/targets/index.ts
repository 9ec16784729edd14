import type { ProjectOptions } from '../project/project.ts';
import type { TargetReport } from './doctor.ts';
import type { PackageResult } from './flow.ts';
import type { PackageOptions } from './setup.ts';

export * from './target.ts';
export type { PackageOptions, PackageResult, TargetReport };

/**
 * Cooks a project for a target and makes the shippable game.
 *
 * @example
 * const { ok, product } = await packageGame({ target: 'web', embedded: true });
 */
export async function packageGame(options: PackageOptions): Promise<PackageResult> {
  return (await import('./flow.ts')).packageGame(options);
}

/** Each of the project's targets, with the tools it needs and whether they are present. */
export async function inspectTargets(options: ProjectOptions = {}): Promise<TargetReport[]> {
  return (await import('./doctor.ts')).inspectTargets(options);
}

/** `[package] target`, and the target that plays on this machine: `web` for a page, and otherwise this system's. */
export async function defaultTargets(options: ProjectOptions = {}): Promise<{ configured?: string; local: string }> {
  return (await import('./flow.ts')).defaultTargets(options);
}
