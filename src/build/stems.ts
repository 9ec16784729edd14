import type { Treatment } from './recipes.ts';

function outputExtensions({ parts, plugins, settings }: Treatment): string[] {
  if (plugins.length === 0) return [parts.extension];
  return plugins.flatMap((plugin) => plugin.outputExtensions?.(parts, settings.of(plugin)) ?? []);
}

/**
 * The sources whose outputs must be named after their whole file name (`hero.tga.png`), because a sibling with the
 * same stem could get the same name. It goes by what plugins declare, so names are known before anything is cooked.
 */
export function findLongStems(treatments: ReadonlyMap<string, Treatment>): Set<string> {
  const first = new Map<string, string>();
  const families = new Map<string, string[]>();
  treatments.forEach(({ base }, path) => {
    const sibling = first.get(base);
    if (sibling === undefined) first.set(base, path);
    else families.set(base, [...(families.get(base) ?? [sibling]), path]);
  });

  const long = new Set<string>();
  for (const paths of families.values()) {
    const members = paths.map((path) => {
      const treatment = treatments.get(path) as Treatment;
      return { path, own: treatment.parts.extension, extensions: outputExtensions(treatment) };
    });
    for (const member of members) {
      const taken = members.flatMap((other) => (other === member ? [] : other.extensions));
      if (member.extensions.some((extension) => extension !== member.own && taken.includes(extension)))
        long.add(member.path);
    }
  }
  return long;
}
