import * as v from 'valibot';
import { definePlugin } from '../../plugin/plugin.ts';
import { consoleTexture } from '../console/plugin.ts';
import { texture } from '../texture/plugin.ts';
import { textureSettings } from '../texture/settings.ts';
import { textureSteps } from '../texture/steps.ts';

const pixels = (least: number, most: number) => v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));
const border = pixels(0, 16384);
const fraction = v.pipe(v.number(), v.finite());

const settings = v.object({
  folders: v.optional(v.array(v.string()), []),
  exclude: v.optional(v.array(v.string()), []),
  max_size: v.optional(pixels(1, 16384), 4096),
  padding: v.optional(pixels(0, 256), 2),
  extrude: v.optional(pixels(0, 256), 0),
  rotate: v.optional(v.boolean(), false),
  power_of_two: v.optional(v.boolean(), false),
  square: v.optional(v.boolean(), false),
  /** The texture plugin's, unless given. */
  scales: v.optional(v.unwrap(textureSettings.entries.scales)),
  animations: v.optional(v.boolean(), true),
  multiatlas: v.optional(v.boolean(), false),
  // These three may differ from sprite to sprite.
  trim: v.optional(v.boolean(), true),
  pivot: v.optional(v.strictTuple([fraction, fraction], 'a pivot is [x, y]')),
  borders: v.optional(
    v.union(
      [border, v.strictTuple([border, border, border, border])],
      'borders are one number of pixels, or [left, top, right, bottom]',
    ),
  ),
});

export type AtlasSettings = v.InferOutput<typeof settings>;

export const atlas = definePlugin<AtlasSettings>({
  name: 'atlas',
  extensions: [],
  settings,
  uses: [texture, consoleTexture],
  steps: textureSteps,
  enabled: ({ folders }) => folders.length > 0,
  plan: async (settings, context) => (await import('./plan.ts')).planAtlases(settings, context),
  process: async (asset, context) => (await import('./cook.ts')).cookAtlas(asset, context),
});
