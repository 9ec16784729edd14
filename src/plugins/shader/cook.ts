import { KilnError } from '../../base/errors.ts';
import { joinPath, splitPath } from '../../base/paths.ts';
import { addDefines } from '../../media/shader/defines.ts';
import { isWebGlStyle, stageOf } from '../../media/shader/glsl.ts';
import { joinLines, readLines, type ShaderLine, stripComments } from '../../media/shader/shader-text.ts';
import { compileGlsl } from '../../media/shader/spirv.ts';
import { checkWgsl } from '../../media/shader/wgsl.ts';
import type { Asset, Context, PlanContext } from '../../plugin/plugin.ts';
import type { ShaderSettings } from './plugin.ts';
import { languageOf, readShader } from './read-shader.ts';

const hasEntryPoint = (lines: ShaderLine[]) =>
  lines.some(({ code }) => /\bvoid\s+main\b|@(vertex|fragment|compute)\b/.test(code));

/** An included file that is a whole shader in its own right still ships. */
export async function consumeIncludes(asset: Asset<ShaderSettings>, context: PlanContext): Promise<void> {
  const { included } = await readShader(asset, context, asset.settings.include_dirs);
  for (const { path, text } of included) {
    if (path !== asset.path && !hasEntryPoint(readLines(text, path, languageOf(asset)))) context.consume(path);
  }
}

/** Says which shader and variant an error belongs to, when its file and line alone do not. */
function inVariant(error: unknown, path: string, variant: string): unknown {
  if (!(error instanceof KilnError)) return error;
  const where = [error.file && error.file !== path && `included by ${path}`, variant && `variant "${variant}"`];
  const note = where.filter(Boolean).join(', ');
  return note ? new KilnError(`${error.message} (${note})`, error) : error;
}

export async function cookShader(asset: Asset<ShaderSettings>, context: Context): Promise<void> {
  const { settings } = asset;
  const language = languageOf(asset);
  const { lines } = await readShader(asset, context, settings.include_dirs);
  const stage = language === 'glsl' ? stageOf(asset.name, lines) : undefined;
  const suitsSpirv = settings.output_format === 'spirv' && language === 'glsl' && !isWebGlStyle(lines);
  if (suitsSpirv && !stage && hasEntryPoint(lines)) {
    throw new KilnError('its stage is unknown; name it like sky.frag.glsl, or add #pragma shader_stage(fragment)');
  }
  const compiles = suitsSpirv && stage;
  let checks = language === 'wgsl' && settings.check;
  if (checks && lines.some(({ code }) => /^\s*#\s*(import|define|if)/.test(code))) {
    context.warn("not checked, as it has an engine's own # directives; set check = false to silence this");
    checks = false;
  }

  const ownStem = splitPath(asset.path).stem;
  const variants: Record<string, string> = {};
  for (const [variant, defines] of [['', {}] as const, ...Object.entries(settings.variants)]) {
    const defined = addDefines(lines, { ...settings.defines, ...defines }, language);
    const suffix = variant && `.${variant}`;
    let name = `${ownStem}${suffix}${asset.name.slice(ownStem.length)}`;
    let data: Uint8Array | string = joinLines(settings.strip_comments ? stripComments(defined) : defined);
    try {
      if (checks) await checkWgsl(defined);
      if (compiles) [name, data] = [`${asset.stem}${suffix}.spv`, compileGlsl(defined, stage, settings.spirv_version)];
    } catch (error) {
      throw inVariant(error, asset.path, variant);
    }
    const file = context.emit(name, data);
    if (variant) variants[variant] = joinPath(asset.folder, file);
  }
  context.describe({
    language: compiles ? 'spirv' : language,
    stage,
    variants: Object.keys(variants).length > 0 ? variants : undefined,
  });
}
