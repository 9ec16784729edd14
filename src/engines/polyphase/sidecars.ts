import * as v from 'valibot';
import { didYouMean } from '../../base/text.ts';
import type { ReadContext } from '../../plugin/plugin.ts';
import { readJsonFile } from './json-file.ts';
import { PLATFORM_NAMES, type Platform, platformNamed } from './platforms.ts';

const sidecarSchema = v.object({
  platforms: v.optional(v.array(v.string())),
  embed: v.optional(v.boolean(), false),
});

/** What a `.meta` file says of the file beside it. */
export interface Sidecar {
  file: string;
  source: string;
  shipsOn(platform: Platform): boolean;
  /** A raw file to compile in, when the package is embedded. */
  embed: boolean;
  /** Why a platform that it lists may be a slip. */
  doubts: string[];
}

export async function readSidecars(context: ReadContext): Promise<Sidecar[]> {
  const files = await context.list('**/*.[mM][eE][tT][aA]');
  return Promise.all(
    files.map(async (file) => {
      const bytes = await context.read(file);
      const { platforms, embed } = bytes.length > 0 ? readJsonFile(sidecarSchema, bytes, file) : { embed: false };
      // Addons bring platforms of their own, so an unknown name is a doubt only when it is close to a known one.
      const hints = (platforms ?? [])
        .filter((name) => !platformNamed(name))
        .map((name) => [name, didYouMean(name, Object.values(PLATFORM_NAMES), name.length > 3 ? 2 : 0)]);
      return {
        file,
        source: file.slice(0, -'.meta'.length),
        shipsOn: (platform) => platforms?.some((name) => platformNamed(name) === platform) ?? true,
        embed,
        doubts: hints
          .filter(([, hint]) => hint)
          .map(([name, hint]) => `${file}: no platform is called "${name}"${hint}`),
      };
    }),
  );
}
