import { randomBytes } from 'node:crypto';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { BENCH, bytesIn, duration, megabytes, remove, scratch, timeKiln } from '../harness.js';

const EXAMPLES = join(BENCH, '../examples');

function copyExample(name) {
  const folder = scratch(`package-${name}`);
  cpSync(join(EXAMPLES, name), folder, { recursive: true });
  remove(folder, '.kiln', 'build', 'dist', 'Generated');
  return folder;
}

function row(work, { seconds }, limit, result) {
  return { work, kiln: duration(seconds), peer: '', result, target: `under ${limit} s`, met: seconds < limit };
}

export default async function* packaging() {
  const game = copyExample('lantern');
  const args = ['package', '--target', 'web', '--json'];
  timeKiln(game, { args, runs: 1 });
  const sprite = 'assets/sprites/lantern_0.png';
  const tinted = (run) => sharp(join(EXAMPLES, 'lantern', sprite)).modulate({ hue: 20 * (run + 1) });
  const edits = await Promise.all([0, 1, 2, 3, 4].map((run) => tinted(run).png().toBuffer()));
  const edit = timeKiln(game, { args, before: (run) => writeFileSync(join(game, sprite), edits[run]) });
  yield row(
    'Repackage the example for the web after one sprite edit',
    edit,
    1,
    `${JSON.parse(edit.stdout).cooked} cooked`,
  );

  const program = copyExample('c');
  mkdirSync(join(program, 'assets/data'));
  for (let index = 0; index < 10; index++) writeFileSync(join(program, `assets/data/${index}.bin`), randomBytes(1e7));
  const embed = timeKiln(program, {
    args: ['package', '--target', 'linux', '--embedded'],
    cold: true,
    runs: 3,
    before: () => remove(program, 'dist', 'Generated'),
  });
  const size = megabytes(bytesIn(join(program, 'dist')));
  yield row('Cook, pack, embed and compile 100 MB into the C example', embed, 10, `an executable of ${size}`);
}
