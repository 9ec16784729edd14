import * as v from 'valibot';
import { definePlugin } from '../../plugin/plugin.ts';
import { bundle } from '../bundle-settings.ts';

const settings = v.object({
  typescript: v.optional(v.boolean(), false),
  c: v.optional(v.boolean(), false),
  c_prefix: v.optional(
    v.pipe(v.string(), v.regex(/^[A-Za-z]\w*$/, 'a prefix is a C identifier, such as "ASSET"')),
    'ASSET',
  ),
});

export type NamesSettings = v.InferOutput<typeof settings>;

export const names = definePlugin<NamesSettings>({
  name: 'names',
  extensions: [],
  settings,
  uses: [bundle],
  enabled: ({ typescript, c }) => typescript || c,
  finalize: async (...args) => (await import('./generate.ts')).generateNames(...args),
});
