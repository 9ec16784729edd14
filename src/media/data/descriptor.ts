export interface Reference {
  /** As written, without the format's escapes. */
  target: string;
  /**
   * - `sheet`: an image that the descriptor measures in pixels.
   * - `part`: a file it is built from, which never refers back.
   * - `link`: any other file, which may refer back, as the levels of a game do.
   */
  kind: 'sheet' | 'part' | 'link';
}

/** A file that describes others: a tile map, a bitmap font or a sprite sheet. */
export interface Descriptor<Contents = string> {
  format: 'tiled' | 'bmfont' | 'spine' | 'spritesheet';
  references: Reference[];
  /** What its sheets hold, if not ordinary colours. */
  pixels?: 'data' | 'premultiplied';
  /** The file with a new target for each reference, in order, and nothing else changed. */
  rewrite(targets: string[]): Contents;
}

export interface Span {
  start: number;
  end: number;
}

/** Rewrites references whose places in the text are known. They must be in the order of the text. */
export function replaceSpans(
  text: string,
  spans: (Reference & Span)[],
  targets: string[],
  encode: (target: string) => string = (target) => target,
): string {
  let result = '';
  let copied = 0;
  spans.forEach(({ target, start, end }, index) => {
    if (targets[index] === target) return;
    result += text.slice(copied, start) + encode(targets[index]);
    copied = end;
  });
  return result + text.slice(copied);
}
