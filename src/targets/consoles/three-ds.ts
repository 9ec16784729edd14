import { basename } from 'node:path';
import { read3dsx } from '../../media/console/3dsx.ts';
import { cookedFiles } from '../assets.ts';
import { includedFiles } from '../entry.ts';
import { merge, under } from '../files.ts';
import { scriptFiles } from '../native/generated.ts';
import { defineTarget, type Setup } from '../target.ts';
import { smdhOf, withRomfs } from './attach.ts';
import { launchOn } from './launch.ts';
import { buildTools, compileFor, readyProgram, stageSources, withProgram } from './program.ts';

const ready = (setup: Setup) => readyProgram(setup, setup.headless);
const product = ({ fileName }: Setup) => `${fileName}.3dsx`;

/** The assets always go into the executable's RomFS, so changing them needs no compiler. */
export const threeDsTarget = defineTarget({
  name: '3ds',
  summary: 'your 3DSX, with t3x textures in its RomFS and an icon',
  product,
  tools: (setup) => (ready(setup) ? [] : buildTools(setup, '3ds')),
  layout(context) {
    const scripts = under(basename(context.config.package.scripts_dir ?? ''), scriptFiles(context));
    return merge(cookedFiles(context), includedFiles(context), scripts);
  },
  async pack(files, context) {
    // Code that is shared with other targets includes these.
    if (!ready(context)) await stageSources(context);
    return context.compiles ? files : under('romfs', files);
  },
  async compile(files, context) {
    const file = ready(context) ?? (await compileFor(context, '3ds', (path) => /\.3dsx$/i.test(path)));
    const { name, icon, author, description } = context.config.package;
    const ours = await smdhOf(context);
    const packaged = withProgram(context, file, (bytes) => {
      const executable = read3dsx(bytes);
      const smdh = name || icon || author || description ? ours : (executable.smdh ?? ours);
      return withRomfs({ ...executable, smdh }, files);
    });
    return new Map([[product(context), packaged]]);
  },
  launch: (context) => launchOn('3ds', context),
});
