import * as v from 'valibot';
import { once } from '../../base/once.ts';
import { definePlugin } from '../../plugin/plugin.ts';

export const JSON_EXTENSIONS = ['.json', '.tmj', '.tsj', '.tj'];
/** These are descriptors only if their contents say so. */
const SNIFFED_EXTENSIONS = ['.xml', '.tmx', '.tsx', '.tx', '.world', '.fnt', '.atlas'];
export const DESCRIPTOR_EXTENSIONS = [...JSON_EXTENSIONS, ...SNIFFED_EXTENSIONS];

const settings = v.object({
  check: v.optional(v.boolean(), true),
  minify: v.optional(v.boolean(), false),
  keep_name: v.optional(v.boolean(), false),
});

export type DataSettings = v.InferOutput<typeof settings>;

const loadCook = once(() => import('./cook.ts'));
const release = { minify: true };

export const data = definePlugin<DataSettings>({
  name: 'data',
  extensions: [...DESCRIPTOR_EXTENSIONS, '.toml', '.txt'],
  fallback: true,
  settings,
  presets: { web: release, desktop: release, mobile: release, dev: { minify: false } },
  // Spine exports its atlases for Unity as .atlas.txt.
  claims: ({ extension, name }) => extension !== '.txt' || /\.atlas\.txt$/i.test(name),
  inspect: async (asset, context) => (await loadCook()).inspectData(asset, context),
  process: async (asset, context) => (await loadCook()).cookData(asset, context),
});
