import { KilnError } from '../../base/errors.ts';
import { splitPath } from '../../base/paths.ts';
import { fillTemplate } from '../../base/template.ts';
import type { Setup } from '../target.ts';
import { tableOf } from './game-files.ts';
import { isFbusl } from './requirements.ts';

export const RECIPES = 'p4a-recipes';
export const ICON = 'icon.png';

const ORIENTATIONS = {
  portrait: 'portrait',
  landscape: 'landscape',
  any: 'portrait,landscape,portrait-reverse,landscape-reverse',
};

/** Buildozer's reader takes a lone percent sign for a reference to another key. */
const ini = (text: string) => text.replaceAll('%', '%%');

/** The last part must be a Java name, so it is ASCII and starts with a letter. */
function packageId({ config, name }: Setup): string {
  const word = name.toLowerCase().replace(/[^a-z0-9]/gu, '_');
  return config.package.id ?? `dev.freebody.${word.replace(/^(?![a-z])/, 'game_')}`;
}

function requirementList(setup: Setup, ofEngine: string[]): string {
  const all = ['python3', ...setup.config.package.dependencies, ...ofEngine].filter((name) => !isFbusl(name));
  const ranged = all.find((requirement) => /[,;\n]/.test(requirement));
  if (ranged) {
    const remedy = 'give one version in [target.android.package] dependencies';
    throw new KilnError(`buildozer cannot take the requirement "${ranged}": ${remedy}`, { file: setup.config.file });
  }
  return [...new Set(all.map((requirement) => requirement.replaceAll(' ', '')))].join(',');
}

/** `paths` are the files that must reach the phone: buildozer leaves out any whose extension is not listed. */
export function buildozerSpec(setup: Setup, paths: string[], engineRequirements: string[]): string {
  const { version, version_code, orientation, permissions, icon } = setup.config.package;
  const { android_api, android_min_api, android_archs } = tableOf(setup);
  const id = packageId(setup);
  const extensions = new Set(paths.map((path) => splitPath(path).extension.slice(1)).filter(Boolean));
  return fillTemplate('freebody/buildozer.spec.in', {
    TITLE: ini(setup.name),
    PACKAGE: id.slice(id.lastIndexOf('.') + 1),
    DOMAIN: id.slice(0, id.lastIndexOf('.')),
    VERSION: version,
    EXTENSIONS: ini([...extensions].sort().join(',')),
    REQUIREMENTS: ini(requirementList(setup, engineRequirements)),
    ORIENTATION: ORIENTATIONS[orientation],
    RECIPES,
    API: android_api,
    MIN_API: android_min_api,
    ARCHS: android_archs.join(','),
    PERMISSIONS: permissions.join(','),
    OPTIONAL: [
      // Buildozer's own number is far above 1, and a store refuses an update whose number falls.
      ...(version_code > 1 ? [`android.numeric_version = ${version_code}\n`] : []),
      ...(icon ? [`icon.filename = ${ICON}\n`] : []),
    ].join(''),
  });
}
