import { bundleTable } from '../config/bundle-table.ts';
import { definePlugin } from '../plugin/plugin.ts';

/** Never registered. A generator lists it in `uses` to read `[bundle] roots`, and so names only assets that ship. */
export const bundle = definePlugin({ name: 'bundle', extensions: [], settings: bundleTable });
