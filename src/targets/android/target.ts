import type { Config } from '../../config/config.ts';
import { looseAssets, packAssets, staysLoose } from '../assets.ts';
import { entryKind } from '../entry.ts';
import { applicationId } from '../identity.ts';
import { configuredPath } from '../project-files.ts';
import { defineTarget, type PackageContext, type Setup, type Target } from '../target.ts';
import { buildSite, siteEntry } from '../web/site.ts';
import { siteTools } from '../web/target.ts';
import { installApk } from './adb.ts';
import { findGradle, runGradle, stageGradleAssets } from './gradle.ts';

const product = ({ fileName }: Setup) => `${fileName}.apk`;

/** Its assets are loose: the APK is an archive already, and a web view cannot read a range of a file in it. */
const layOutSite = (context: PackageContext) => buildSite({ ...context, embedded: false }, true);

const webView = defineTarget({
  name: 'android',
  summary: 'a signed APK around the web build',
  tools: siteTools,
  async before(setup) {
    siteEntry(setup);
    if (setup.compiles) (await import('./keystore.ts')).signingKey(setup);
  },
  layout: layOutSite,
  async compile(site, context) {
    const { buildApk } = await import('./apk.ts');
    return new Map([[product(context), await buildApk(context, site)]]);
  },
  product,
  launch: (context) => installApk(context, applicationId(context)),
});

function gradleProject(path: string): Target {
  const folder = (setup: Setup) => configuredPath(setup, 'gradle_dir', path);
  return defineTarget({
    name: 'android',
    summary: 'your Gradle project, with the assets staged into it',
    tools: (setup) => [findGradle(setup, folder(setup)), ...siteTools(setup)],
    async layout(context) {
      if (['page', 'script', 'python'].includes(entryKind(context.config) ?? '')) return layOutSite(context);
      const level = context.config.bundle.level ?? 0;
      return (staysLoose(context) ? looseAssets(context) : await packAssets(context, { level })).files;
    },
    async pack(files, context) {
      await stageGradleAssets(folder(context), files);
      return files;
    },
    async compile(_, context) {
      return new Map([[product(context), await runGradle(context, folder(context), context.config.package.arguments)]]);
    },
    product,
    launch: (context) => installApk(context, context.config.package.id),
  });
}

export function android(config: Config): Target {
  return config.package.gradle_dir ? gradleProject(config.package.gradle_dir) : webView;
}
