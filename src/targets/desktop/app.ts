import { ByteWriter } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';
import { fillTemplate, markup } from '../../base/template.ts';
import { checkExecutable, HOST, type System } from '../executable.ts';
import { merge, under } from '../files.ts';
import { applicationId, iconPng } from '../identity.ts';
import { type Content, defineTarget, type Files, type PackageContext, type Setup, type Target } from '../target.ts';
import { findProgram, pathOf } from '../toolchain/find.ts';
import { runTool } from '../toolchain/run.ts';

const ICNS_SIZES = { ic07: 128, ic08: 256, ic09: 512 };
const ICNS_HEADER_SIZE = 8;
const LINUX_ICON_SIZE = 256;

/** One way to turn a game's code into an executable. */
export interface Program extends Pick<Target, 'summary' | 'tools' | 'before'> {
  /** Stages what `compile` needs, and returns what ships beside the executable. */
  pack(context: PackageContext): Promise<Files>;
  /** Returns the executable's absolute path. */
  compile(context: PackageContext): Promise<string>;
}

async function icns(setup: Setup): Promise<Uint8Array> {
  const writer = new ByteWriter('big').text('icns').u32(0);
  for (const [type, size] of Object.entries(ICNS_SIZES)) {
    const png = (await iconPng(setup, size)) as Buffer;
    writer
      .text(type)
      .u32(ICNS_HEADER_SIZE + png.length)
      .bytes(png);
  }
  return writer.setU32(4, writer.length).finish();
}

/** What tells the system the game's name, version and icon. On Windows these lie inside the executable. */
async function description(system: System, setup: Setup): Promise<Files> {
  const { icon, version } = setup.config.package;
  const files = new Map<string, Content>();
  if (system === 'linux' && icon) files.set(`${setup.fileName}.png`, (await iconPng(setup, LINUX_ICON_SIZE)) as Buffer);
  if (system !== 'macos') return files;
  if (icon) files.set('Resources/icon.icns', await icns(setup));
  const plist = fillTemplate('desktop/Info.plist.in', {
    NAME: markup(setup.name),
    EXECUTABLE: markup(setup.fileName),
    ID: applicationId(setup).replaceAll('_', '-'),
    VERSION: version,
    ICON: icon ? 'icon.icns' : '',
  });
  return under(`${setup.fileName}.app/Contents`, files.set('Info.plist', plist));
}

export function desktopTarget(system: System, program: Program): Target {
  const product = ({ fileName }: Setup) =>
    ({ linux: fileName, windows: `${fileName}.exe`, macos: `${fileName}.app/Contents/MacOS/${fileName}` })[system];
  const resources = ({ fileName }: Setup) => (system === 'macos' ? `${fileName}.app/Contents/Resources` : '');
  return defineTarget({
    name: system,
    summary: program.summary,
    tools: program.tools,
    before: program.before,
    layout: (context) => description(system, context),
    async pack(files, context) {
      return merge(files, under(resources(context), await program.pack(context)));
    },
    async compile(files, context) {
      return merge(files, new Map([[product(context), { file: await program.compile(context), executable: true }]]));
    },
    product,
    check: (files, context) => checkExecutable(product(context), files.get(product(context)) ?? '', system),
    async launch(context) {
      if (system === 'windows' && HOST !== system) {
        const wine = pathOf(findProgram(context, 'wine', 'install Wine to run a Windows game here'));
        await runTool(context, [wine, context.product], { cwd: context.outputDir, interactive: true });
      } else if (system === HOST)
        await runTool(context, [context.product], { cwd: context.outputDir, interactive: true });
      else throw new KilnError(`a ${system} game cannot run on this system`, { file: context.product });
    },
  });
}

/** The path from the executable's folder to a file that `Program.pack` returned. */
export function besideExecutable(system: System, path: string): string {
  return system === 'macos' ? `../Resources/${path}` : path;
}
