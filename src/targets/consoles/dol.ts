import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { KilnError } from '../../base/errors.ts';
import { formatBytes } from '../../base/text.ts';
import { dolSections, elfToDol, isElf } from '../../media/console/dol.ts';
import { packAssets } from '../assets.ts';
import { includedFiles } from '../entry.ts';
import { merge, under } from '../files.ts';
import { scriptFiles } from '../native/generated.ts';
import { checkEmbedded } from '../native/program.ts';
import { defineTarget, type Setup, type Target } from '../target.ts';
import { launchOn } from './launch.ts';
import { buildTools, compileFor, readyProgram, stageSources, withProgram } from './program.ts';

const MAIN_MEMORY = { start: 0, size: 24 * 2 ** 20 };
const MEMORIES = { gamecube: [MAIN_MEMORY], wii: [MAIN_MEMORY, { start: 0x10000000, size: 64 * 2 ** 20 }] };
/** The top bits of an address choose only how it is cached. */
const PHYSICAL = 0x3fffffff;

type DolConsole = keyof typeof MEMORIES;

/** devkitPro's makefiles leave a DOL beside its ELF; others leave the ELF alone. */
function isProduct(file: string): boolean {
  return /\.dol$/i.test(file) || (/\.elf$/i.test(file) && !existsSync(file.replace(/elf$/i, 'dol')));
}

function toDol(program: Uint8Array, console: DolConsole): Uint8Array {
  const dol = isElf(program) ? elfToDol(program) : program;
  for (const { address, size } of dolSections(dol)) {
    const at = address & PHYSICAL;
    if (MEMORIES[console].some((memory) => at >= memory.start && at + size <= memory.start + memory.size)) continue;
    const section = `${formatBytes(size)} at 0x${address.toString(16)}`;
    throw new KilnError(
      `a section of ${section} does not fit the ${console}'s memory; embed less, or link it elsewhere`,
    );
  }
  return dol;
}

/** A DOL has no file system, so assets are either linked in or lie beside it, on an SD card. */
export function dolTarget(console: DolConsole): Target {
  const ready = (setup: Setup) => readyProgram(setup, setup.headless || setup.embedded);
  const product = ({ fileName }: Setup) => `${fileName}.dol`;
  return defineTarget({
    name: console,
    summary: 'a DOL from your makefile or ELF, with TPL textures',
    product,
    tools: (setup) => (ready(setup) ? [] : buildTools(setup, console)),
    before(setup) {
      const file = ready(setup);
      if (!file || !setup.embedded) return;
      throw new KilnError(
        'assets cannot be embedded in a program that is already linked; make the entry its makefile',
        { file },
      );
    },
    layout: includedFiles,
    async pack(included, context) {
      const packs = await packAssets(context, { level: context.config.bundle.level ?? 0, single: true });
      const scripts = scriptFiles(context);
      if (context.embedded) {
        await stageSources(context, packs.files.get(packs.source), scripts);
        return included;
      }
      if (!ready(context)) await stageSources(context);
      return merge(included, packs.files, under(basename(context.config.package.scripts_dir ?? ''), scripts));
    },
    async compile(files, context) {
      const file = ready(context) ?? (await compileFor(context, console, isProduct));
      if (context.embedded) checkEmbedded(context, file);
      return merge(files, new Map([[product(context), withProgram(context, file, (bytes) => toDol(bytes, console))]]));
    },
    launch: (context) => launchOn(console, context),
  });
}
