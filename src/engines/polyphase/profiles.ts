import * as v from 'valibot';
import { KilnError } from '../../base/errors.ts';
import { readIfPresent } from '../../base/files.ts';
import type { Tables } from '../../config/config.ts';
import type { Selection } from '../../config/layers.ts';
import { readJsonFile } from './json-file.ts';
import { PLATFORMS, type Platform, platformNamed, platformOfTarget } from './platforms.ts';

const flag = (fallback: boolean) => v.optional(v.boolean(), fallback);

const profileSchema = v.object({
  name: v.optional(v.string(), 'Default'),
  platform: v.optional(v.number(), 0),
  targetId: v.optional(v.string(), ''),
  embedded: flag(true),
  outputDirectory: v.optional(v.string(), ''),
  useDocker: flag(false),
  staticContent: flag(false),
  contentPak: flag(false),
});

const fileSchema = v.object({
  selectedProfileIndex: v.optional(v.number(), 0),
  profiles: v.optional(v.array(profileSchema), []),
});

type Profile = v.InferOutput<typeof profileSchema>;

/** Nothing, for a platform that an addon brings. */
function platformOf({ platform, targetId }: Profile): Platform | undefined {
  return targetId ? platformNamed(/^polyphase\.(.*)/.exec(targetId)?.[1] ?? '') : PLATFORMS[platform];
}

/**
 * The build profile in force, as tables, and an empty `[profile.NAME]` for each so that `--profile` knows them.
 * Without `--profile` it is the one selected in the editor or, for another platform, that platform's first.
 */
export function readProfiles(
  file: string,
  selection: Selection,
): { platform?: Platform; tables: Record<string, Tables> } {
  const bytes = readIfPresent(file);
  const { profiles, selectedProfileIndex } = bytes ? readJsonFile(fileSchema, bytes, file) : v.parse(fileSchema, {});
  const wanted = platformOfTarget(selection.target ?? '');
  const fits = (profile?: Profile) => profile && platformOf(profile) && (!wanted || platformOf(profile) === wanted);
  const named = profiles.find(({ name }) => name === selection.profile);
  if (named && !platformOf(named)) {
    const target = named.targetId || `platform ${named.platform}`;
    throw new KilnError(`profile "${named.name}" builds for ${target}, which only the editor and its addon can do`, {
      file,
    });
  }

  const chosen = named ?? [profiles[selectedProfileIndex], ...profiles].find(fits);
  const profile = Object.fromEntries(profiles.map(({ name }) => [name, {}]));
  if (!chosen) return { platform: wanted, tables: { profile } };
  const polyphase = {
    static_content: chosen.staticContent,
    // The editor keeps this box's state while it is greyed out.
    content_pak: chosen.staticContent && chosen.contentPak,
    output_directory: fits(chosen) ? chosen.outputDirectory : '',
    docker: chosen.useDocker,
  };
  return {
    platform: wanted ?? platformOf(chosen),
    tables: { profile, polyphase, package: { embedded: chosen.embedded } },
  };
}
