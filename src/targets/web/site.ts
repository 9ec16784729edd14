import { KilnError } from '../../base/errors.ts';
import { fillTemplate, javascript } from '../../base/template.ts';
import { formatBytes } from '../../base/text.ts';
import { looseAssets, packAssets, type ShippedAssets, staysLoose } from '../assets.ts';
import { entryFile, includedFiles, kindOf } from '../entry.ts';
import { merge, readContent } from '../files.ts';
import { iconPng } from '../identity.ts';
import type { Files, PackageContext, Setup } from '../target.ts';

export const SITE_ICON_SIZE = 96;
/** In base64 this nears the longest string that browsers hold. */
const EMBED_LIMIT = 300_000_000;

export function siteEntry(setup: Setup): string {
  return entryFile(setup, ['page', 'script', 'python']);
}

function embeddedPrelude({ files, source }: ShippedAssets): string {
  const pack = readContent(files.get(source) ?? '');
  if (pack.length > EMBED_LIMIT) {
    const sizes = `${formatBytes(pack.length)} of assets is more than one page can hold (${formatBytes(EMBED_LIMIT)})`;
    throw new KilnError(`${sizes}; package without --embedded`);
  }
  return fillTemplate('web/embedded.js.in', { PACK: pack.toString('base64') });
}

/** Presets are named for where a game runs, but two of them assume that it is native. */
function warnOfGpuTextures({ config: { preset }, build, say }: PackageContext): void {
  if (preset !== 'desktop' && preset !== 'mobile') return;
  const file = build.outputs.keys().find((path) => path.endsWith('.ktx2'));
  if (!file) return;
  const advice = 'unless the game has one, use the web preset, on every target';
  say(
    `warning: the ${preset} preset made textures such as "${file}", which a page can show only through a KTX2 loader; ${advice}`,
  );
}

/** The game as a static site, which the web, window and Android targets all ship. */
export async function buildSite(context: PackageContext, loose = staysLoose(context)): Promise<Files> {
  const entry = siteEntry(context);
  warnOfGpuTextures(context);
  if (kindOf(entry) === 'python') return (await import('../python/site.ts')).pythonSite(context, entry);

  const { config, dev, embedded, name } = context;
  const assets = loose ? looseAssets(context) : await packAssets(context, { hashNames: true });
  const { bundlePage } = await import('./page.ts');
  const page = await bundlePage(entry, {
    root: config.root,
    dev,
    inline: embedded,
    title: name,
    icon: await iconPng(context, SITE_ICON_SIZE),
    prelude: embedded ? embeddedPrelude(assets) : `globalThis.KILN_ASSETS=${javascript({ sources: [assets.source] })}`,
    warn: (message) => context.say(`warning: ${message}`),
  });
  return merge(page.files, includedFiles(context), embedded ? new Map() : assets.files);
}
