import type * as Explain from './explain.ts';
import type * as Reporting from './report-project.ts';
import type * as Tracing from './traced-build.ts';

export type { Explanation } from './explain.ts';
export type { AssetSize, Report, Share } from './report.ts';
export type { ReportOptions } from './report-project.ts';
export type { SettingOrigin } from './setting-origins.ts';

/**
 * Says how a source, an asset or an output is made, and whether it is out of date. It changes no output.
 *
 *     const { settings, usedBy } = await explain(project, 'ui/ok.png');
 */
export const explain: typeof Explain.explain = async (...args) => (await import('./explain.ts')).explain(...args);

/**
 * Builds a project and measures the result, even one that failed or is over budget.
 *
 *     const { report } = await reportProject(project, { html: 'report.html' });
 */
export const reportProject: typeof Reporting.reportProject = async (...args) =>
  (await import('./report-project.ts')).reportProject(...args);

/** Builds a project, and writes a timeline of its jobs that Perfetto opens. */
export const traceBuild: typeof Tracing.traceBuild = async (...args) =>
  (await import('./traced-build.ts')).traceBuild(...args);
