import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openPage, serveFolder } from '../../support/browser.js';
import { createProject } from '../../support/project.js';
import { shared } from '../../support/system.js';

const corpus = (path) => readFileSync(shared(`corpus/${path}`));

/** Runs in the page. Draws each line with PixiJS and with the browser, and measures how far the two inks agree. */
async function drawLines(lines) {
  const { PIXI } = window;
  const renderer = await PIXI.autoDetectRenderer({ preference: 'webgl' });
  const results = [];
  for (const [index, { baked, source, weight = 400, text, size }] of lines.entries()) {
    const face = await new FontFace(`face${index}`, `url("/assets/${source}")`, { weight: '100 900' }).load();
    document.fonts.add(face);
    const font = await PIXI.Assets.load(`/build/assets/${baked}`);
    const [width, height] = [1500, Math.ceil(size * 1.4)];
    const paint = (draw) => {
      const context = Object.assign(document.createElement('canvas'), { width, height }).getContext('2d');
      context.fillRect(0, 0, width, height);
      draw(context);
      return { canvas: context.canvas, ink: context.getImageData(0, 0, width, height).data };
    };
    const label = new PIXI.BitmapText({ text, style: { fontFamily: font.fontFamily, fontSize: size, fill: 'white' } });
    // PixiJS puts the baseline at the bottom of the line.
    label.y = size - (font.lineHeight * size) / 48;
    renderer.resize(width, height);
    renderer.render(new PIXI.Container({ children: [label] }));
    const ours = paint((context) => context.drawImage(renderer.canvas, 0, 0));
    const [kerned, unkerned] = ['normal', 'none'].map((fontKerning) =>
      paint((context) => {
        const style = {
          font: `${weight} ${size}px face${index}`,
          fillStyle: 'white',
          textRendering: 'geometricPrecision',
        };
        Object.assign(context, style, { fontKerning }).fillText(text, 0, size);
      }),
    );
    const total = (pick, other) => {
      let sum = 0;
      for (let red = 0; red < ours.ink.length; red += 4) sum += pick(ours.ink[red], other.ink[red]);
      return sum;
    };
    const overlap = (other) => total(Math.min, other) / total(Math.max, other);
    document.body.append(ours.canvas, kerned.canvas);
    results.push({ kerned: overlap(kerned), unkerned: overlap(unkerned) });
  }
  return results;
}

test("PixiJS draws kerned lines that match the browser's own, small and very large", async () => {
  const project = createProject({
    'index.html': '<body style="margin:0;line-height:0"><script src="/node_modules/pixi.js/dist/pixi.js"></script>',
    'kiln.toml': '[font]\noutput_format = "msdf"',
    'assets/Lato.ttf': corpus('game2d/fonts/Lato-Regular.ttf'),
    'assets/Inter.ttf': corpus('formats/font/Inter-roman.var.ttf'),
    'assets/Inter.ttf.import.toml': 'axes = { wght = 700 }',
    'assets/Cantarell.otf': corpus('formats/font/Cantarell-Regular.otf'),
    'assets/04b.ttf': corpus('game2d/fonts/Lato-Regular.ttf'),
    'assets/04b.ttf.import.toml': 'output_format = "bitmap"',
  });
  project.build();
  const lato = { baked: 'Lato.fnt', source: 'Lato.ttf' };
  const inter = { baked: 'Inter.fnt', source: 'Inter.ttf', weight: 700 };
  const lines = [
    { ...lato, text: 'AVATAR To Wave', size: 16, least: 0.7 },
    { ...lato, text: 'AVATAR To Wave', size: 48, least: 0.7 },
    { baked: '04b.fnt', source: '04b.ttf', text: 'AVATAR To Wave', size: 48, least: 0.7 },
    { baked: 'Cantarell.fnt', source: 'Cantarell.otf', text: 'Quartz', size: 48, least: 0.75, hasNoKerning: true },
    { ...lato, text: 'AVTo', size: 480, least: 0.85 },
    { ...inter, text: 'AVRe&', size: 384, least: 0.85 },
  ];
  const page = await openPage({ width: 1500, height: 800 });
  await page.goto(await serveFolder(project.root));
  const results = await page.evaluate(drawLines, lines);
  if (process.env.KILN_SCREENSHOT) await page.screenshot({ path: process.env.KILN_SCREENSHOT, fullPage: true });
  expect(page.errors).toEqual([]);
  for (const [index, { kerned, unkerned }] of results.entries()) {
    expect(kerned, JSON.stringify(lines[index])).toBeGreaterThan(lines[index].least);
    if (!lines[index].hasNoKerning) expect(kerned - unkerned).toBeGreaterThan(0.2);
  }
});
