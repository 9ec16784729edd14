import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { openPage, serveFolder } from '../../support/browser.js';
import { createProject } from '../../support/project.js';
import { noiseSprite, paintPng, readAtlas } from '../../support/sprites.js';

const VIEW = { width: 480, height: 200 };
const BORDERS = [2, 3, 4, 5];
const BOX = { width: 28, height: 10, drawn: { x: 10, y: 100, width: 90, height: 60 } };

/** Nine flat patches. Drawn at another size, they are what a nine-slice of the small one must look like. */
function ninePatches({ width, height }) {
  const [left, top, right, bottom] = BORDERS;
  const band = (at, first, last) => (at < first ? 60 : at < last ? 150 : 240);
  return paintPng(width, height, (x, y) => [band(x, left, width - right), band(y, top, height - bottom), 90, 255]);
}

const SPRITES = {
  ...Object.fromEntries(
    ['run_1', 'run_2', 'run_10', 'jump/0', 'jump/1', 'jump/2', 'pole', 'plank'].map((name, index) => [
      `${name}.png`,
      noiseSprite(index, ...(index % 2 ? [40, 14 + index] : [14 + index, 40]), [index, 2, 3, 8 - index]),
    ]),
  ),
  'box.png': ninePatches(BOX),
  'man.png': noiseSprite(20, 21, 10, [7, 4, 2, 16]),
};

/** Where to put each sprite's origin. The man's is his pivot, at the middle of his untrimmed bottom edge. */
const PLACES = Object.keys(SPRITES).map((name, index) => {
  const [left, top] = [4 + index * 48, 10];
  const [x, y] = name === 'man.png' ? [left + 15, top + 30] : [left, top];
  return { name, left, top, x, y };
});

function expectedScene() {
  const scene = PNG.sync.read(paintPng(VIEW.width, VIEW.height, () => [0, 0, 0, 255]));
  const draw = (png, left, top) => {
    const { width, height, data } = PNG.sync.read(png);
    for (let at = 0; at < width * height; at++) {
      const to = ((top + Math.floor(at / width)) * VIEW.width + left + (at % width)) * 4;
      if (data[at * 4 + 3]) data.copy(scene.data, to, at * 4, at * 4 + 4);
    }
  };
  for (const { name, left, top } of PLACES) draw(SPRITES[name], left, top);
  draw(ninePatches(BOX.drawn), BOX.drawn.x, BOX.drawn.y);
  return scene.data;
}

/** Builds the atlas, runs `draw` in a page that has loaded `library`, and counts the pixels that are wrong. */
async function render(library, config, draw) {
  const project = createProject({
    'kiln.toml': `[pipeline]\nhash_names = true\n[atlas]\nfolders = ["hero"]\n${config}`,
    'index.html': `<body style="margin:0"><script src="/node_modules/${library}"></script>`,
    'assets/hero/man.png.import.toml': 'pivot = [0.5, 1]',
    'assets/hero/box.png.import.toml': `borders = [${BORDERS}]`,
    ...Object.fromEntries(Object.entries(SPRITES).map(([name, png]) => [`assets/hero/${name}`, png])),
  });
  expect(project.build().diagnostics).toEqual([]);
  const { files, meta } = project.manifest().assets.hero;
  const page = await openPage(VIEW);
  await page.goto(await serveFolder(project.root));
  const result = await page.evaluate(draw, { file: files[0], meta, view: VIEW, places: PLACES, box: BOX.drawn });
  expect(page.errors).toEqual([]);
  const actual = PNG.sync.read(await page.screenshot()).data;
  const wrong = expectedScene().filter((sample, at) => sample !== actual[at]).length;
  const { sheets } = readAtlas(project, files[0]);
  const rotated = sheets.flatMap(({ frames }) => Object.keys(frames).filter((name) => frames[name].rotated));
  return { wrong, result, pages: sheets.length, rotated };
}

async function drawWithPixi({ file, meta, view, places, box }) {
  PIXI.TextureSource.defaultOptions.scaleMode = 'nearest';
  const app = new PIXI.Application();
  await app.init({ ...view, preference: 'webgl', autoStart: false, preserveDrawingBuffer: true });
  document.body.append(app.canvas);
  const sheet = await PIXI.Assets.load(`build/assets/${file}`);
  for (const { name, x, y } of places) app.stage.addChild(PIXI.Sprite.from(name)).position.set(x, y);
  app.stage.addChild(new PIXI.NineSliceSprite({ texture: PIXI.Texture.from('box.png'), ...box }));
  app.render();
  const animations = Object.assign({}, ...[sheet, ...sheet.linkedSheets].map((page) => page.animations));
  const half = await PIXI.Assets.load({ src: `build/assets/${meta.scales[1].file}`, data: { cachePrefix: 'half/' } });
  const { width, height } = PIXI.Texture.from('half/man.png');
  return {
    run: new PIXI.AnimatedSprite(animations.run).textures.map(({ label }) => label),
    jump: new PIXI.AnimatedSprite(animations.jump).textures.map(({ label }) => label),
    half: { resolution: half.resolution, width, height },
  };
}

function drawWithPhaser({ file, meta, view, places, box }) {
  return new Promise((resolve) => {
    function preload() {
      this.load.setPath('build/assets');
      const page = meta.pages.length === 1 && meta.pages[0];
      if (page) this.load.atlas('hero', page.file, file);
      else this.load.multiatlas('hero', file, 'build/assets');
    }
    function create() {
      for (const { name, x, y } of places) {
        const image = this.add.image(x, y, 'hero', name);
        if (!image.frame.customPivot) image.setOrigin(0);
      }
      this.add.nineslice(box.x, box.y, 'hero', 'box.png').setOrigin(0).setSize(box.width, box.height);
      const frames = meta.animations.run.map((frame) => ({ key: 'hero', frame }));
      const run = this.anims.create({ key: 'run', frames, sortFrames: false }).frames.map(({ frame }) => frame.name);
      this.game.events.once('postrender', () => resolve({ run }));
    }
    new Phaser.Game({
      ...view,
      type: Phaser.WEBGL,
      pixelArt: true,
      audio: { noAudio: true },
      scene: { preload, create },
    });
  });
}

const RUN = ['run_1.png', 'run_2.png', 'run_10.png'];
const PIXI_FILE = 'pixi.js/dist/pixi.min.js';
const PHASER_FILE = 'phaser/dist/phaser.min.js';

test('PixiJS draws trimmed, rotated, pivoted and nine-slice frames from several pages exactly', async () => {
  const config = 'max_size = 64\nrotate = true\nscales = [1, 0.5]';
  const { wrong, result, pages, rotated } = await render(PIXI_FILE, config, drawWithPixi);
  expect(pages).toBeGreaterThan(1);
  expect(rotated).toEqual(expect.arrayContaining(['box.png', 'man.png']));
  expect(wrong).toBe(0);
  expect(result).toEqual({
    run: RUN,
    jump: ['jump/0.png', 'jump/1.png', 'jump/2.png'],
    half: { resolution: 0.5, width: 30, height: 30 },
  });
});

test.each([
  ['one page', 4096, 1],
  ['several pages', 80, 2],
])('Phaser draws trimmed, pivoted and nine-slice frames from %s exactly', async (_, size, pages) => {
  const drawn = await render(PHASER_FILE, `max_size = ${size}`, drawWithPhaser);
  expect(drawn).toMatchObject({ wrong: 0, pages, result: { run: RUN } });
});

test('Phaser cannot draw rotated frames, which is why rotation is off by default', async () => {
  const { wrong, rotated } = await render(PHASER_FILE, 'max_size = 64\nrotate = true', drawWithPhaser);
  expect(rotated).not.toEqual([]);
  expect(wrong).toBeGreaterThan(0);
});
