import { splitPath } from '../../base/paths.ts';
import type { ManifestEntry, Meta } from '../../plugin/manifest.ts';

/** One file that PixiJS may choose. It would guess the other fields from the name, wrongly if that holds a hash. */
export interface Source {
  src: string;
  format: string;
  resolution?: number;
  data?: Meta;
}

type Warn = (problem: string) => void;

/** What follows a texture's stem in the name of a whole image. Mips and other assets' variants do not match. */
const TEXTURE_TAIL = /^(?:@(?<scale>[\d.]+)x)?(?:\.(?<coding>basisu|astc|bc\d|etc\d))?(?:\.[\da-f]{10})?\.[^.]+$/;
const DENSITY_MARK = /@([\d.]+)x/;
const BASIS_FORMATS = ['uastc', 'etc1s'];
const WEB_FONTS = ['.ttf', '.otf', '.woff', '.woff2'];
const PREMULTIPLIED = { alphaMode: 'premultiplied-alpha' };

function sourceOf(file: string): Source {
  const src = encodeURI(file).replace(/[#?']/g, (character) => `%${character.charCodeAt(0).toString(16)}`);
  return { src, format: splitPath(file).extension.slice(1) };
}

/** Of all the codings in a KTX2 file, PixiJS reads only Basis. */
function checkCoding({ format, gpu_formats }: Meta, warn: Warn, candidates = Number.POSITIVE_INFINITY): void {
  const codings = ((gpu_formats ?? []) as Meta[]).slice(0, candidates).map((coding) => String(coding.format));
  if (codings.length === 0 || format === 'dds' || codings.some((coding) => BASIS_FORMATS.includes(coding))) return;
  warn(`PixiJS cannot load ${codings[0]} from a .${format} file; use compression = "basisu", or container = "dds"`);
}

function textureSources(key: string, { files, meta }: ManifestEntry, warn: Warn): Source[] {
  checkCoding(meta, warn);
  const { name, stem } = splitPath(key);
  const density = Number(DENSITY_MARK.exec(name)?.[1] ?? 1) || 1;
  const sources = files.flatMap((file) => {
    const made = splitPath(file).name;
    const tails = [stem, name].filter((start) => made.startsWith(start)).map((start) => made.slice(start.length));
    const marks = tails.map((tail) => TEXTURE_TAIL.exec(tail)?.groups).find(Boolean);
    if (!marks || (meta.format === 'ktx2' && marks.coding && marks.coding !== 'basisu')) return [];
    const source = sourceOf(file);
    const resolution = density * Number(marks.scale ?? 1);
    const format = marks.coding === 'basisu' ? 'basis' : (marks.coding ?? source.format);
    return { ...source, format, resolution, data: { resolution, ...(meta.premultiplied === true && PREMULTIPLIED) } };
  });
  return sources.length > 0 ? sources : [sourceOf(files[0])];
}

/** The first page of each scale, which names the others. */
function atlasSources({ files, meta }: ManifestEntry, warn: Warn): Source[] {
  const [page = {}] = (meta.pages ?? []) as Meta[];
  checkCoding(page, warn, 1);
  const sheets = (meta.scales ?? [{ scale: 1, file: files[0] }]) as { scale: number; file: string }[];
  const data = page.premultiplied ? { textureOptions: PREMULTIPLIED } : undefined;
  return sheets.map(({ scale, file }) => ({ ...sourceOf(file), resolution: scale, data }));
}

function fontSources(key: string, { files }: ManifestEntry, warn: Warn): Source[] {
  if (WEB_FONTS.includes(splitPath(files[0]).extension)) {
    return [{ ...sourceOf(files[0]), data: { family: splitPath(key).stem } }];
  }
  const descriptor = files.find((file) => file.endsWith('.fnt'));
  if (!descriptor) warn('PixiJS reads a baked font from its .fnt file; set bmfont = "auto"');
  return [sourceOf(descriptor ?? files[0])];
}

/** The files among which PixiJS chooses one for an asset. With no preference it takes the first. */
export function sourcesOf(key: string, entry: ManifestEntry, warn: Warn): Source[] {
  const { type, files, meta } = entry;
  if (type === 'texture') return textureSources(key, entry, warn);
  if (type === 'atlas') return atlasSources(entry, warn);
  if (type === 'font') return fontSources(key, entry, warn);
  return (type === 'audio' && !meta.clips ? files : files.slice(0, 1)).map(sourceOf);
}
