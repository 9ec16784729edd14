import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { forgeProject, readFtex } from '../../support/forge.js';
import { REPOSITORY } from '../../support/project.js';
import { runTool, SYSTEM_PYTHON } from '../../support/system.js';
import { paint, pngOf, psnr } from '../../support/textures.js';

const SIDE = 32;
const COLOR = paint(SIDE, SIDE, (x, y) => [x * 4, 200 - y * 2, 90 + x, 255 - x * 3]);
const NORMALS = paint(SIDE, SIDE, (x, y) => [96 + x * 2, 170 - y * 2, 250]);
const BASIS_BC5 = 5;

const DECODE = `import sys
from PIL import Image
kind = int(sys.argv[1])
image = Image.frombytes("RGB" if kind == 5 else "RGBA", (${SIDE}, ${SIDE}), sys.stdin.buffer.read(), "bcn", kind)
sys.stdout.buffer.write(image.convert("RGBA").tobytes())`;

const decodeBc = (kind, input) => runTool(SYSTEM_PYTHON, ['-c', DECODE, `${kind}`], { input, encoding: 'buffer' });

/** What Forge's texture tool does to a normal map, by the Basis transcoder that three.js ships. */
async function transcodeToBc5(bytes) {
  const script = join(REPOSITORY, 'node_modules/three/examples/jsm/libs/basis/basis_transcoder.js');
  const load = new Function('require', '__dirname', '__filename', `${readFileSync(script)}; return BASIS;`);
  const basis = await load(createRequire(script), dirname(script), script)();
  basis.initializeBasis();
  const file = new basis.KTX2File(new Uint8Array(bytes));
  const blocks = new Uint8Array(SIDE * SIDE);
  expect(file.startTranscoding() && file.transcodeImage(blocks, 0, 0, 0, BASIS_BC5, 0, -1, -1)).toBeTruthy();
  return blocks;
}

test("a .ftex decodes to its image, and a normal map's KTX2 transcodes to its X and Y", async () => {
  const sources = { 'a.png': pngOf(COLOR), 'a_nrm.png': pngOf(NORMALS) };
  const project = forgeProject('[texture]\ncompression = "basisu"\n', sources);
  project.build();
  const blocksOf = (path) => readFtex(project.output(path)).levels[0].data;
  expect(psnr(COLOR.data, decodeBc(7, blocksOf('a.ftex')), [0, 1, 2, 3])).toBeGreaterThan(38);
  expect(psnr(NORMALS.data, decodeBc(5, blocksOf('a_nrm.ftex')), [0, 1])).toBeGreaterThan(45);
  const transcoded = await transcodeToBc5(project.output('a_nrm.ktx2'));
  expect(psnr(NORMALS.data, decodeBc(5, transcoded), [0, 1])).toBeGreaterThan(38);
});

test('an .astc decodes to its image in the linear profile', () => {
  const project = forgeProject('[texture]\ncompression = "astc"\n', { 'a.png': pngOf(COLOR) });
  project.build();
  runTool('astcenc', ['-dl', 'assets/processed/a.astc', 'decoded.png'], { cwd: project.root });
  expect(psnr(COLOR.data, PNG.sync.read(project.read('decoded.png')).data, [0, 1, 2, 3])).toBeGreaterThan(36);
});
