export { kiln, kiln as default, type ViteOptions } from '../serve/vite-plugin.ts';
