import { decodeText } from '../../base/text.ts';
import { expandIncludes, type ShaderFile } from '../../media/shader/includes.ts';
import type { Language, ShaderLine } from '../../media/shader/shader-text.ts';
import type { Asset, ReadContext } from '../../plugin/plugin.ts';
import { findSource } from '../find-source.ts';

type Source = Pick<Asset, 'path' | 'extension' | 'bytes'>;

export const languageOf = ({ extension }: Source): Language => (extension === '.wgsl' ? 'wgsl' : 'glsl');

/** A shader with its includes expanded. Each is looked for beside the file that names it, then in `includeDirs`. */
export async function readShader(
  source: Source,
  context: ReadContext,
  includeDirs: readonly string[] = [],
): Promise<{ lines: ShaderLine[]; included: ShaderFile[] }> {
  const included = new Map<string, ShaderFile>();
  const root = { path: source.path, text: decodeText(source.bytes, source.path) };
  const lines = await expandIncludes(root, languageOf(source), async (name, from) => {
    for (const beside of [from, ...includeDirs.map((folder) => `${folder}/shader`)]) {
      const path = await findSource(context.locate(name, beside), context);
      if (!path) continue;
      if (!included.has(path)) included.set(path, { path, text: decodeText(await context.read(path), path) });
      return included.get(path);
    }
  });
  return { lines, included: [...included.values()] };
}
