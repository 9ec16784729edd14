import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { KilnError } from '../../base/errors.ts';
import { fillTemplate, python } from '../../base/template.ts';
import { merge, under } from '../files.ts';
import { iconPng } from '../identity.ts';
import { placeFiles } from '../place.ts';
import { type Content, defineTarget, type Files, type PackageContext, type Setup } from '../target.ts';
import { findProgram, pathOf } from '../toolchain/find.ts';
import { runTool } from '../toolchain/run.ts';
import { unlessUnchanged } from '../toolchain/unchanged.ts';
import { buildozerSpec, ICON, RECIPES } from './buildozer-spec.ts';
import { engineBindings } from './cpp-scripts.ts';
import { checkSettings, mainFile, portableGame } from './game-files.ts';
import { DESKTOP_ONLY, installationOf, libraryFiles, libraryTools, packageFiles } from './libraries.ts';
import { engineRequirements } from './requirements.ts';

const SPEC = 'buildozer.spec';
const ICON_SIZE = 512;

const findBuildozer = (setup: Setup) => findProgram(setup, 'buildozer', 'run: pip install buildozer');
const product = ({ dev, fileName }: Setup) => (dev ? SPEC : `${fileName}.apk`);

async function buildozerProject(context: PackageContext): Promise<Files> {
  const { files, main, code } = await portableGame(context);
  const installation = installationOf(context);
  const icon = await iconPng(context, ICON_SIZE);
  const shim = fillTemplate('freebody/main.py.in', { CODE: python(code), DEV: python(context.dev) });
  const own = new Map<string, Content>([
    ['main.py', shim],
    ['_project_main.py', main.content],
  ]);
  if (icon) own.set(ICON, icon);
  const app = merge(files, libraryFiles(installation, DESKTOP_ONLY), own);
  const recipes = installation.engine && join(installation.engine, 'build/android_recipes');
  const spec = buildozerSpec(context, [...app.keys()], engineRequirements(installation.engine, ['ANDROID']));
  return merge(
    app,
    under(RECIPES, packageFiles(recipes && existsSync(recipes) ? recipes : undefined)),
    new Map([[SPEC, spec]]),
  );
}

async function buildApk(files: Files, context: PackageContext): Promise<Files> {
  // Not in the cache: buildozer skips every file whose path has a folder that starts with a dot.
  const folder = `${context.config.outputDir}-buildozer`;
  await placeFiles(folder, files, { adopt: true });
  const bin = join(folder, 'bin');
  const apks = () =>
    (existsSync(bin) ? readdirSync(bin) : []).filter((name) => name.endsWith('.apk')).map((name) => join(bin, name));
  const command = [pathOf(findBuildozer(context)), 'android', 'release', ...context.config.package.arguments];
  const { P4A_RELEASE_KEYSTORE: keystore, P4A_RELEASE_KEYALIAS: alias } = process.env;
  const inputs = () => [
    command[0],
    ...(keystore ? [keystore] : []),
    ...[...files.keys()].map((path) => join(folder, path)),
  ];
  await unlessUnchanged(context, { name: 'compile', key: [command, alias], inputs, products: apks }, () => {
    context.say('running buildozer');
    for (const apk of apks()) rmSync(apk);
    return runTool(context, command, { cwd: folder });
  });
  const [file] = apks();
  if (!file) throw new KilnError('buildozer made no APK', { file: bin });
  if (file.endsWith('-unsigned.apk'))
    context.say("warning: the APK is unsigned; set buildozer's P4A_RELEASE_* variables");
  return merge(files, new Map([[product(context), { file }]]));
}

export const android = defineTarget({
  name: 'android',
  summary: 'a buildozer project for FreeBodyEngine, and its APK',
  outputDir: ({ dev }) => (dev ? 'dev/android' : 'dist/android'),
  product,
  tools: (setup) => [...libraryTools(setup), ...(setup.dev ? [] : [findBuildozer(setup)])],
  before(setup) {
    checkSettings(setup);
    mainFile(setup);
  },
  layout: buildozerProject,
  async compile(files, context) {
    const project = merge(files, await engineBindings(context));
    return context.dev ? project : buildApk(project, context);
  },
  async launch(context) {
    const command = [pathOf(findBuildozer(context)), 'android', 'debug', 'deploy', 'run'];
    await runTool(context, command, { cwd: context.outputDir, interactive: true });
  },
});
