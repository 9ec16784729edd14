import { basename, dirname } from 'node:path';
import { KilnError } from '../../base/errors.ts';
import { fillTemplate, python } from '../../base/template.ts';
import { looseAssets, staysLoose } from '../assets.ts';
import { includedFiles } from '../entry.ts';
import { merge, without } from '../files.ts';
import { codeBelow } from '../project-files.ts';
import type { Files, PackageContext } from '../target.ts';
import { pyodideSite } from './pyodide.ts';
import { packForPython, vendorFiles } from './reader.ts';

/** Only Python files are taken unasked: a site is public, and a project's folder may hold keys. */
export async function pythonSite(context: PackageContext, entry: string): Promise<Files> {
  const { dependencies, extensions } = context.config.package;
  if (extensions.length > 0) {
    const remedy = 'build it as a Pyodide wheel, or set extensions = [] for this target';
    throw new KilnError(`a native extension cannot run in a browser: ${remedy}`, { file: extensions[0] });
  }
  const assets = staysLoose(context) ? looseAssets(context) : await packForPython(context);
  const code = without(codeBelow(context, dirname(entry)), (path) => !/\.py$/i.test(path));
  return pyodideSite(context, {
    archives: {
      project: { files: merge(code, includedFiles(context), assets.files), into: '/project' },
      vendor: { files: vendorFiles(context, `/project/${assets.source}`, true), into: '/vendor' },
    },
    requirements: dependencies,
    bootstrap: fillTemplate('python/bootstrap.py.in', { ENTRY: python(basename(entry).normalize()) }),
    body: '<canvas id="canvas"></canvas>',
  });
}
