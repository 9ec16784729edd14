import { png } from '../build/fixtures.js';

/** Cooks `.slow` files through a step that logs each run to the file `runs` in its process's folder. */
export const SLOW_PLUGIN = `
import { appendFileSync } from 'node:fs';
import { definePlugin, defineStep } from 'kiln-pipeline';

const shout = defineStep({
  name: 'slow.shout',
  async run({ text }) {
    appendFileSync('runs', text + '\\n');
    await new Promise((resolve) => setTimeout(resolve, Number(process.env.STEP_MS ?? 0)));
    if (text === 'bad') throw new Error('bad text');
    return new TextEncoder().encode(text.toUpperCase());
  },
});

export default definePlugin({
  name: 'slow',
  extensions: ['.slow'],
  steps: [shout],
  async process(asset, context) {
    const suffix = context.exists('suffix.txt') ? String(await context.read('suffix.txt')) : '';
    context.emit(asset.stem + '.out', await context.step(shout, { text: String(asset.bytes) + suffix }));
  },
});`;

export function teamProject(cacheTable, count = 3) {
  const sources = Array.from({ length: count }, (_, index) => [`assets/${index}.slow`, `text ${index}`]);
  return {
    'kiln.toml': `[cache]\n${cacheTable}`,
    'plugins/slow.js': SLOW_PLUGIN,
    'assets/tiny.png': png(1),
    ...Object.fromEntries(sources),
  };
}

export const runsOf = (project) => (project.exists('runs') ? String(project.read('runs')).trim().split('\n') : []);
