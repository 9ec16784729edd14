import type * as Explain from './explain.ts';
import type * as Measure from './report.ts';

export type { Explanation } from './explain.ts';
export type { AssetSize, Report, Share } from './report.ts';
export type { SettingOrigin } from './setting-origins.ts';

/**
 * Says how a source, an asset or an output is made, and whether it is out of date. It changes no output.
 *
 *     const { settings, usedBy } = await explain(project, 'ui/ok.png');
 */
export const explain: typeof Explain.explain = async (...args) => (await import('./explain.ts')).explain(...args);

/**
 * Measures a build. Call it while no other build can change the output folder.
 *
 *     const report = await project.withBuild({}, (result) => measureBuild(project, result));
 */
export const measureBuild: typeof Measure.measureBuild = async (...args) =>
  (await import('./report.ts')).measureBuild(...args);
