import { join, resolve } from 'node:path';
import { packageFile } from '../../base/package-file.ts';
import { c, fillTemplate } from '../../base/template.ts';
import { PACK_NAME } from '../assets.ts';
import { filesBelow, merge } from '../files.ts';
import { configuredPath } from '../project-files.ts';
import type { Content, Files, PackageContext, Setup } from '../target.ts';
import { type Embedding, embed } from './embed.ts';

const NAMES = 'kiln-names.h';

export function generatedFolder({ config }: Setup): string {
  return resolve(config.root, config.package.generated_dir);
}

/** The files of `[package] scripts_dir`. */
export function scriptFiles(setup: Setup): Files {
  const folder = setup.config.package.scripts_dir;
  return folder ? filesBelow(configuredPath(setup, 'scripts_dir', folder)) : new Map();
}

/** `[package] embedding`, with `auto` decided: Microsoft's compiler is the one that has no `.incbin`. */
export function embeddingOf({ config }: Setup, usesMicrosoftByDefault = false): Embedding {
  const { embedding, command } = config.package;
  if (embedding !== 'auto') return embedding;
  const isMicrosoft = /(^|[\\/])(devenv|msbuild|nmake|cl)(\.\w+)?$/i.test(command?.[0] ?? process.env.CC ?? '');
  return isMicrosoft || usesMicrosoftByDefault ? 'bytes' : 'incbin';
}

/** The sources through which a C or C++ game reaches its assets and scripts. They compile the same with nothing embedded. */
export function generatedSources(
  setup: PackageContext,
  pack: Content | undefined,
  scripts: Files,
  method: Embedding,
): Files {
  const assets = embed('EmbeddedAssets.c', 'kiln_assets_data', pack ? [pack] : [], method);
  const code = embed('EmbeddedScripts.c', 'kiln_scripts_data', [...scripts.values()], method);
  const rows = [...scripts.keys()].map((path, index) => {
    const { offset, size } = code.spans[index];
    return `    {${c(path)}, kiln_scripts_data + ${offset}, ${size}},\n`;
  });
  const sources = {
    'kiln.h': { file: packageFile('include/kiln.h') },
    'kiln.cmake': fillTemplate('native/kiln.cmake.in'),
    'EmbeddedAssets.h': fillTemplate('native/EmbeddedAssets.h.in'),
    'EmbeddedAssets.c': fillTemplate('native/EmbeddedAssets.c.in', {
      DEFINITION: assets.definition,
      SIZE: assets.spans[0]?.size ?? 0,
      PACK: c(PACK_NAME),
      NAME: c(setup.name),
      VERSION: c(setup.config.package.version),
    }),
    'EmbeddedScripts.h': fillTemplate('native/EmbeddedScripts.h.in'),
    'EmbeddedScripts.c': fillTemplate('native/EmbeddedScripts.c.in', {
      DEFINITION: code.definition,
      ROWS: rows.join(''),
      COUNT: rows.length,
    }),
  };
  // These are the names of this target's assets, which the plain output folder's may not be.
  const { outputs, outputDir } = setup.build;
  const names: Files = new Map(outputs.has(NAMES) ? [[NAMES, { file: join(outputDir, NAMES) }]] : []);
  return merge(new Map(Object.entries(sources)), names, assets.files, code.files);
}
