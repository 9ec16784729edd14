import type { PathParts } from '../../base/paths.ts';
import { MODEL_EXTENSIONS } from '../../plugins/mesh/extensions.ts';

// Folders are mounted where they lie in a package, so a source path is also a package path.
export const ENGINE_ASSETS = 'Engine/Assets';
export const ENGINE_SCRIPTS = 'Engine/Scripts';
export const SHADER_SOURCES = 'Engine/Shaders/GLSL/src';
export const SHADER_BINARIES = 'Engine/Shaders/GLSL/bin';
export const REGISTRY = 'AssetRegistry.txt';

/** When raw files share a name, the earliest kind gets it. */
export const RAW_EXTENSIONS = {
  model: [...MODEL_EXTENSIONS, '.dae'],
  sound: ['.wav', '.flac', '.ogg', '.opus', '.mp3'],
  image: ['.png', '.tga', '.bmp', '.tif', '.tiff', '.jpg', '.jpeg', '.webp'],
};

export type RawKind = keyof typeof RAW_EXTENSIONS;

export function rawKindOf(extension: string): RawKind | undefined {
  return (Object.keys(RAW_EXTENSIONS) as RawKind[]).find((kind) => RAW_EXTENSIONS[kind].includes(extension));
}

/** Whether a file lies in the `Scripts` folder of the engine, the game or an addon. */
export function isInScripts(path: string): boolean {
  return /^[^/]+\/(Packages\/[^/]+\/)?Scripts\//.test(path);
}

/** Whether a file can become an asset. Of Collada files, only the engine's own shapes can. */
export function isCookable(source: PathParts): boolean {
  if (source.extension === '.dae') return source.folder === `${ENGINE_ASSETS}/Meshes`;
  return isInAssets(source) && (source.extension === '.oct' || rawKindOf(source.extension) !== undefined);
}

/** Whether a file lies in an `Assets` folder, where the engine looks for assets. */
export function isInAssets({ folder }: PathParts): boolean {
  return !/^[^/]+\/(Packages\/[^/]+\/)?(Scripts|Shaders)(\/|$)/.test(folder);
}
