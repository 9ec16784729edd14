import type { Manifest } from '../../plugin/manifest.ts';
import type { Context } from '../../plugin/plugin.ts';
import { selectShipped } from '../../plugin/selection.ts';
import { bundle } from '../bundle-settings.ts';
import { cNames } from './c-header.ts';
import { catalogueOf } from './catalogue.ts';
import type { NamesSettings } from './plugin.ts';
import { typescriptNames } from './typescript.ts';

export function generateNames(manifest: Manifest, context: Context, settings: NamesSettings): void {
  const assets = catalogueOf(selectShipped(manifest, context.settings(bundle).roots).manifest);
  if (settings.typescript) context.emit('/kiln-names.ts', typescriptNames(assets), { support: true });
  if (settings.c) context.emit('/kiln-names.h', cNames(assets, settings.c_prefix), { support: true });
}
