import { Data, NtExecutable, NtExecutableResource, Resource } from 'resedit';
import { iconPng } from '../identity.ts';
import type { Setup } from '../target.ts';

const ICON_SIZES = [16, 32, 48, 256];
const US_ENGLISH_UNICODE = { lang: 1033, codepage: 1200 };
const TYPES = { icon: 3, iconGroup: 14, version: 16 };
const GUI_SUBSYSTEM = 2;
const MAX_VERSION_PART = 0xffff;

/** A Windows program with the game's name, version and icon in place of its own. A `windowed` one opens no console. */
export async function brandExecutable(setup: Setup, program: Uint8Array, windowed: boolean): Promise<Uint8Array> {
  const { version, icon } = setup.config.package;
  const executable = NtExecutable.from(program, { ignoreCert: true });
  const resources = NtExecutableResource.from(executable);
  resources.entries = resources.entries.filter(({ type }) => !Object.values(TYPES).includes(type as number));

  const info = Resource.VersionInfo.createEmpty();
  const numbers = version.split(/[^\d.]/)[0].split('.');
  const [major, minor = 0, patch = 0, build = 0] = numbers.map((part) => Math.min(Number(part), MAX_VERSION_PART));
  info.lang = US_ENGLISH_UNICODE.lang;
  info.setFileVersion(major, minor, patch, build);
  info.setProductVersion(major, minor, patch, build);
  info.setStringValues(US_ENGLISH_UNICODE, {
    ProductName: setup.name,
    FileDescription: setup.name,
    OriginalFilename: `${setup.fileName}.exe`,
    ProductVersion: version,
    FileVersion: version,
  });
  info.outputToResourceEntries(resources.entries);

  if (icon) {
    const image = async (size: number) => Data.RawIconItem.from((await iconPng(setup, size)) as Buffer, size, size, 32);
    const images = await Promise.all(ICON_SIZES.map(image));
    Resource.IconGroupEntry.replaceIconsForResource(resources.entries, 1, US_ENGLISH_UNICODE.lang, images);
  }
  resources.outputResource(executable);
  if (windowed) executable.newHeader.optionalHeader.subsystem = GUI_SUBSYSTEM;
  return new Uint8Array(executable.generate());
}
