import { fillTemplate, javascript, markup, python } from '../../base/template.ts';
import { zipFiles } from '../archive.ts';
import { pyodideSite } from '../python/pyodide.ts';
import { findPyodide } from '../python/tools.ts';
import { type Content, defineTarget, type Files, type PackageContext, type Setup } from '../target.ts';
import { checkSettings, mainFile, portableGame, tableOf } from './game-files.ts';
import { DESKTOP_ONLY, installationOf, libraryFiles, libraryTools } from './libraries.ts';
import { isFbusl } from './requirements.ts';

/** What the engine imports in a browser. */
const ENGINE_PACKAGES = ['numpy', 'Pillow'];
const CANVAS = '<canvas id="fb-canvas" style="width: 100vw; height: 100vh"></canvas>';

const isBundled = (setup: Setup) => tableOf(setup).pyodide === 'bundled';

async function site(context: PackageContext): Promise<Files> {
  const { files, main, code } = await portableGame(context);
  const archives = {
    vendor: { files: libraryFiles(installationOf(context), DESKTOP_ONLY), into: '/pylib' },
    project: { files: new Map([...files, [main.path, main.content]]), into: '/project' },
  };
  const dependencies = context.config.package.dependencies.filter((requirement) => !isFbusl(requirement));
  const bootstrap = fillTemplate('freebody/bootstrap.py.in', {
    MAIN: python(main.path),
    CODE: python(code),
    NAME: python(context.name),
    DEV: python(context.dev),
  });
  if (isBundled(context)) {
    const requirements = [...dependencies, ...ENGINE_PACKAGES];
    return pyodideSite(context, { archives, requirements, bootstrap, body: CANVAS });
  }

  const page = fillTemplate('freebody/index.html.in', {
    TITLE: markup(context.name),
    CANVAS,
    PYODIDE: javascript(tableOf(context).pyodide),
    PACKAGES: javascript(ENGINE_PACKAGES),
    DEPENDENCIES: javascript(dependencies),
    ARCHIVES: javascript(Object.entries(archives).map(([name, { into }]) => [`${name}.zip`, into])),
  });
  const shipped = new Map<string, Content>([
    ['index.html', page],
    ['bootstrap.py', bootstrap],
  ]);
  for (const [name, archive] of Object.entries(archives)) {
    shipped.set(`${name}.zip`, await zipFiles(context, `${name}.zip`, archive.files));
  }
  return shipped;
}

export const web = defineTarget({
  name: 'web',
  summary: 'a static site that runs FreeBodyEngine in Pyodide',
  outputDir: ({ dev }) => (dev ? 'dev/web' : 'dist/web'),
  product: () => 'index.html',
  tools: (setup) => [...libraryTools(setup), ...(isBundled(setup) ? [findPyodide(setup)] : [])],
  before(setup) {
    checkSettings(setup);
    mainFile(setup);
  },
  layout: site,
  launch: async (context) => (await import('../web/preview.ts')).previewSite(context),
});
