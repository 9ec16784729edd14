import type { BuildOptions, BuildResult } from '../build/result.ts';
import type { Project } from '../project/project.ts';
import { destinationOf } from './destination.ts';
import { measureBuild, type Report } from './report.ts';
import { readBaseline, writeReportPage } from './report-files.ts';

export interface ReportOptions {
  /** Where to write the report as a page. */
  html?: string;
  /** An earlier report, saved as JSON, to measure growth from. */
  baseline?: string;
  build?: BuildOptions;
}

export async function reportProject(
  project: Project,
  options: ReportOptions = {},
): Promise<{ build: BuildResult; report: Report }> {
  const page = options.html === undefined ? undefined : destinationOf(options.html, project.config);
  const baseline = options.baseline === undefined ? undefined : readBaseline(options.baseline);
  return project.withBuild(options.build ?? {}, async (build) => {
    const report = await measureBuild(project, build, baseline);
    if (page) writeReportPage(report, page);
    return { build, report };
  });
}
