import { writeAtomically } from '../base/files.ts';
import type { BuildOptions, BuildResult } from '../build/result.ts';
import type { Project } from '../project/project.ts';
import { destinationOf } from './destination.ts';
import { type Span, traceOf } from './trace.ts';

const now = () => performance.timeOrigin + performance.now();

export async function traceBuild(project: Project, file: string, options: BuildOptions = {}): Promise<BuildResult> {
  const path = destinationOf(file, project.config);
  const spans: Span[] = [];
  const start = now();
  const result = await project.build({
    ...options,
    onEvent(event) {
      if (event.kind === 'span') spans.push(event);
      options.onEvent?.(event);
    },
  });
  writeAtomically(path, traceOf([{ name: 'build', category: 'build', thread: 0, start, end: now() }, ...spans]));
  return result;
}
