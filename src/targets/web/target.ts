import { KilnError } from '../../base/errors.ts';
import { entryKind } from '../entry.ts';
import { findPyodide } from '../python/tools.ts';
import { defineTarget, type Setup, type Tool } from '../target.ts';
import { buildSite, siteEntry } from './site.ts';

export function siteTools(setup: Setup): Tool[] {
  return entryKind(setup.config) === 'python' ? [findPyodide(setup)] : [];
}

export const web = defineTarget({
  name: 'web',
  summary: 'a static site',
  tools: siteTools,
  before(setup) {
    siteEntry(setup);
    if (setup.embedded && entryKind(setup.config) === 'python') {
      throw new KilnError(
        'a Python game cannot be one HTML file, as Pyodide loads its own files; leave out --embedded',
      );
    }
  },
  layout: (context) => buildSite(context),
  product: () => 'index.html',
  launch: async (context) => (await import('./preview.ts')).previewSite(context),
});
