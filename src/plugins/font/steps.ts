import { once } from '../../base/once.ts';
import type { GlyphJob } from '../../media/font/render-glyph.ts';
import type { WebFontJob } from '../../media/font/subset.ts';
import { defineStep } from '../../plugin/step.ts';

const loadRenderer = once(() => import('../../media/font/render-glyph.ts'));

export const glyphStep = defineStep({
  name: 'font.glyph',
  cache: 'local',
  run: async (job: GlyphJob) => (await loadRenderer()).renderGlyph(job),
});

export const webFontStep = defineStep({
  name: 'font.woff2',
  run: async (job: WebFontJob) => (await import('../../media/font/subset.ts')).makeWebFont(job),
});
