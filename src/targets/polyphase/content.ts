import { join } from 'node:path';
import * as v from 'valibot';
import { KilnError } from '../../base/errors.ts';
import { splitPath } from '../../base/paths.ts';
import type { BuildResult } from '../../build/result.ts';
import { isInAssets, isInScripts, REGISTRY, SHADER_BINARIES } from '../../engines/polyphase/sources.ts';
import { InputFile } from '../../pack/file.ts';
import { CONTAINER_HEADER_SIZE, isContainer, wrapContent } from '../../pack/static-content.ts';
import { writePack } from '../../pack/write.ts';
import { filesBelow, isOnDisk, readContent, without } from '../files.ts';
import type { Content, Files } from '../target.ts';
import type { Game } from './game.ts';

const PAK = 'Content.pak';

/** What the registry's hook leaves in the manifest. */
const notesSchema = v.object({ embed: v.array(v.string()), problems: v.array(v.string()) });

/** Content for the generated C++, by package path. */
export interface CompiledIn {
  assets: Files;
  scripts: Files;
  raw: Files;
}

const hasExtension = (path: string, extension: string) => splitPath(path).extension === extension;
const isAsset = (path: string) => hasExtension(path, '.oct') && isInAssets(splitPath(path));
const isScript = (path: string) => hasExtension(path, '.lua') && isInScripts(path);

/** The files that the engine reads through its decoder. It and its addons open other files directly. */
function isHideable(path: string): boolean {
  return hasExtension(path, '.oct') || hasExtension(path, '.lua') || splitPath(path).name === REGISTRY;
}

function isPackable(path: string): boolean {
  return isHideable(path) || hasExtension(path, '.octp') || path.startsWith(`${SHADER_BINARIES}/`);
}

async function packContent({ setup }: Game, files: Files): Promise<Content> {
  const file = join(setup.workDir, PAK);
  const inputs = [...files].map(([path, content]) =>
    isOnDisk(content) ? { path, file: content.file } : { path, bytes: readContent(content) },
  );
  await writePack(file, inputs, { format: 'content-pak' });
  return { file };
}

/** Divides a package into what ships as files and what is compiled in, and applies Static Content to both. */
export async function hideContent(
  game: Game,
  plain: Files,
  build: BuildResult,
): Promise<{ files: Files; compiledIn: CompiledIn }> {
  const { static_content, content_pak } = game.table;
  const notes = v.parse(notesSchema, build.manifest.generated?.oct?.meta);
  if (notes.problems.length > 0 && (game.compilesContentIn || content_pak)) {
    throw new KilnError(`an embedded or packed game has only a list of its assets, but ${notes.problems[0]}`);
  }

  const isRaw = (path: string) => notes.embed.includes(path) && !isAsset(path) && !isScript(path);
  const isCompiledIn = (path: string) => game.compilesContentIn && (isAsset(path) || isScript(path) || isRaw(path));
  // The pack wraps its own entries, one at a time.
  const isWrapped = (path: string) => static_content && (isCompiledIn(path) || (isHideable(path) && !content_pak));
  const hidden: Files = new Map(
    [...plain].map(([path, content]) => [path, isWrapped(path) ? wrapContent(readContent(content)) : content]),
  );
  const pick = (isKind: (path: string) => boolean) => without(hidden, (path) => !isCompiledIn(path) || !isKind(path));
  const compiledIn = { assets: pick(isAsset), scripts: pick(isScript), raw: pick(isRaw) };

  // Without a pack, compiled-in assets stay beside the program too: the registry lists them, and some are read by path.
  const loose = without(hidden, (path) => isCompiledIn(path) && (content_pak || !isAsset(path)));
  const exposed = [...loose.keys()].filter((path) => path.startsWith(`${game.name}/Assets/`) && !isHideable(path));
  if (static_content && exposed.length > 0) {
    game.setup.say(`Static Content does not cover raw files, such as ${exposed[0]} (${exposed.length} in all)`);
  }
  if (!content_pak) return { files: loose, compiledIn };
  const pak = await packContent(
    game,
    without(loose, (path) => !isPackable(path)),
  );
  return { files: new Map([...without(loose, isPackable), [PAK, pak]]), compiledIn };
}

function holdsContainer(path: string): boolean {
  const file = new InputFile(path);
  try {
    return isContainer(file.read(0, Math.min(file.size, CONTAINER_HEADER_SIZE)));
  } finally {
    file.close();
  }
}

/** Kiln deletes only its own files, so an earlier package by the editor can leave some that must not ship. */
export function checkHidden({ table }: Game, folder: string): void {
  for (const [path, { file }] of filesBelow(folder)) {
    const isExposed = table.static_content && isHideable(path) && !holdsContainer(file);
    if (!isExposed && (path !== PAK || table.content_pak)) continue;
    const harm = isExposed ? 'would ship as plain content' : 'would hide the new content';
    throw new KilnError(`Kiln did not write this file, and it ${harm}; delete it, or the whole folder`, { file });
  }
}
