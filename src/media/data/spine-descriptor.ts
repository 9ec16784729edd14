import { type Descriptor, type Reference, replaceSpans, type Span } from './descriptor.ts';

/** Reads a Spine or libGDX atlas. The first name in the file, and the first after each empty line, is a page's. */
export function readSpineAtlas(text: string): Descriptor {
  const references: (Reference & Span)[] = [];
  let expectsPage = true;
  let offset = 0;
  for (const line of text.split(/\n|\r(?!\r*\n)/)) {
    const name = line.trim();
    if (!name) expectsPage = true;
    else if (expectsPage && !name.includes(':')) {
      const start = offset + line.indexOf(name);
      references.push({ target: name, kind: 'sheet', start, end: start + name.length });
      expectsPage = false;
    }
    offset += line.length + 1;
  }
  return {
    format: 'spine',
    references,
    pixels: /^[ \t]*pma: *true/m.test(text) ? 'premultiplied' : undefined,
    rewrite: (targets) => replaceSpans(text, references, targets),
  };
}
