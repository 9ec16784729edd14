import { type Executable3dsx, encode3dsx } from '../../media/console/3dsx.ts';
import { encodeRomfs, readRomfs } from '../../media/console/romfs.ts';
import { encodeSmdh, SMDH_ICON_SIDES } from '../../media/console/smdh.ts';
import { type Image8, toImage8 } from '../../media/image/image.ts';
import { readContent } from '../files.ts';
import { iconPng } from '../identity.ts';
import type { Files, Setup } from '../target.ts';

const PLAIN_ICON_GREY = 160;

async function iconOf(setup: Setup, side: number): Promise<Image8> {
  const png = await iconPng(setup, side);
  if (png) return toImage8(await (await import('../../media/image/decode.ts')).decodeImage(png, '.png'));
  const data = new Uint8Array(side * side * 4).map((_, at) => (at % 4 === 3 ? 255 : PLAIN_ICON_GREY));
  return { width: side, height: side, data };
}

/** The title and icon that `[package]` gives. */
export async function smdhOf(setup: Setup): Promise<Uint8Array> {
  const { description = setup.name, author = '' } = setup.config.package;
  const icons = await Promise.all(SMDH_ICON_SIDES.map((side) => iconOf(setup, side)));
  return encodeSmdh({ title: setup.name, description, publisher: author, icons });
}

/** The executable with `files` in its RomFS. What its own build put there stays, unless `files` has the same path. */
export function withRomfs(executable: Executable3dsx & { smdh: Uint8Array }, files: Files): Uint8Array {
  const contents = executable.romfs ? readRomfs(executable.romfs) : new Map<string, Uint8Array>();
  for (const [path, content] of files) contents.set(path, readContent(content));
  return encode3dsx({ ...executable, romfs: encodeRomfs(contents) });
}
