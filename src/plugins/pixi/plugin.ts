import * as v from 'valibot';
import { definePlugin } from '../../plugin/plugin.ts';
import { bundle } from '../bundle-settings.ts';

const settings = v.object({
  manifest: v.optional(v.boolean(), false),
  /** Patterns of source paths by bundle name. */
  bundles: v.optional(v.record(v.string(), v.array(v.string())), {}),
  shortcuts: v.optional(v.boolean(), false),
  trim_extensions: v.optional(v.boolean(), false),
});

export type PixiSettings = v.InferOutput<typeof settings>;

export const pixi = definePlugin<PixiSettings>({
  name: 'pixi',
  extensions: [],
  settings,
  uses: [bundle],
  enabled: ({ manifest }) => manifest,
  finalize: async (...args) => (await import('./manifest.ts')).generateManifest(...args),
});
