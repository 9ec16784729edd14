import { stageOf } from '../../media/shader/glsl.ts';
import { compileGlsl } from '../../media/shader/spirv.ts';
import type { Asset, Context } from '../../plugin/plugin.ts';
import { readShader } from '../../plugins/shader/read-shader.ts';
import { SHADER_BINARIES } from './sources.ts';

/** The engine opens a compiled shader under its source's own name. */
export async function compileShader(asset: Asset<unknown>, context: Context): Promise<void> {
  const { lines } = await readShader(asset, context);
  const stage = stageOf(asset.name, lines);
  if (stage) context.emit(`/${SHADER_BINARIES}/${asset.name}`, compileGlsl(lines, stage), { fixedName: true });
}
