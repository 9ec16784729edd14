import type { AssetDetail, FileLink } from '../../protocol.ts';
import { getJson } from '../requests.ts';
import { fileBeside, loadPicture, type Picture } from './picture.ts';

type Box = { x: number; y: number; w: number; h: number };

/** TexturePacker's JSON hash. */
interface SheetJson {
  frames: Record<string, { frame: Box; rotated: boolean; spriteSourceSize: Box; sourceSize: Box }>;
  meta: { image: string; related_multi_packs?: string[] };
}

export interface Page {
  file: FileLink;
  picture: Picture;
}

export interface Frame {
  name: string;
  page: number;
  /** What it covers on its page. */
  box: Box;
  rotated: boolean;
  /** Where the trimmed sprite lies in the whole. */
  kept: Box;
  whole: Box;
}

export async function loadSheets({ files }: AssetDetail): Promise<{ pages: Page[]; frames: Frame[] }> {
  const beside = (name: string) => fileBeside(files, files[0], name);
  const first = await getJson<SheetJson>(files[0].url);
  if (!first.meta?.image) throw new Error('This format has no preview.');
  const others = (first.meta.related_multi_packs ?? []).map((name) => getJson<SheetJson>(beside(name).url));
  const sheets = [first, ...(await Promise.all(others))];
  const pages = sheets.map(async ({ meta }) => ({
    file: beside(meta.image),
    picture: await loadPicture(beside(meta.image)),
  }));
  const frames = sheets.flatMap((sheet, page) =>
    Object.entries(sheet.frames).map(([name, { frame, rotated, spriteSourceSize, sourceSize }]) => ({
      name,
      page,
      box: rotated ? { ...frame, w: frame.h, h: frame.w } : frame,
      rotated,
      kept: spriteSourceSize,
      whole: sourceSize,
    })),
  );
  return { pages: await Promise.all(pages), frames };
}

/** Draws a frame as it was before it was packed. */
export function drawFrame(canvas: HTMLCanvasElement, { picture }: Page, { box, rotated, kept, whole }: Frame): void {
  [canvas.width, canvas.height] = [whole.w, whole.h];
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  if (rotated) context.setTransform(0, -1, 1, 0, kept.x, kept.y + box.w);
  else context.translate(kept.x, kept.y);
  context.drawImage(picture, box.x, box.y, box.w, box.h, 0, 0, box.w, box.h);
}
