import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { unescape as decodeUrl } from 'node:querystring';
import { KilnError } from '../../base/errors.ts';
import { relativePath } from '../../base/paths.ts';
import { hashedName } from '../files.ts';
import type { Content } from '../target.ts';
import type { Bundle, BundleOptions } from './bundle.ts';
import { attribute, type Element, setAttribute } from './dom.ts';
import { mediaTypeOf } from './media-types.ts';

const URL_ATTRIBUTES: Record<string, string[] | undefined> = {
  img: ['src'],
  audio: ['src'],
  video: ['src', 'poster'],
  source: ['src'],
  track: ['src'],
  input: ['src'],
  link: ['href'],
};
const FILE_LINKS = /icon|manifest|\bpreload|prefetch/i;

/** Whether a URL in a page means one of the project's files. */
export function isLocal(url: string | undefined): url is string {
  return url !== undefined && !/^\s*([a-z][a-z\d+.-]*:|\/\/|[#?]|$)/i.test(url);
}

/** Gathers what one page refers to. */
export class PageFiles {
  readonly files = new Map<string, Content>();
  readonly inputs = new Set<string>();
  readonly entry: string;
  readonly options: BundleOptions;

  constructor(entry: string, options: BundleOptions) {
    this.entry = entry;
    this.options = options;
    this.inputs.add(entry);
  }

  /** The entry's path as errors give it. */
  get name(): string {
    return relativePath(this.options.root, this.entry);
  }

  /** The file behind a local URL. One that starts with `/` starts from the page's folder too. */
  locate(url: string, element: Element): string {
    const path = decodeUrl(url.trim().replace(/[?#].*/s, '')).replaceAll('\\', '/');
    const file = join(dirname(this.entry), path);
    if (statSync(file, { throwIfNoEntry: false })?.isFile()) return file;
    throw new KilnError(`"${url}" was not found`, { file: this.name, line: element.sourceCodeLocation?.startLine });
  }

  /** Ships a bundle, less the files that the caller puts into the page itself. */
  add({ files, inputs }: Bundle, ...inlined: (string | undefined)[]): void {
    for (const [name, bytes] of files) if (!inlined.includes(name)) this.files.set(name, bytes);
    for (const input of inputs) this.inputs.add(input);
  }

  /** Ships content under a hashed name, or as a data URL, and returns its URL. */
  ship(name: string, bytes: Uint8Array): string {
    if (this.options.inline) return `data:${mediaTypeOf(name)};base64,${Buffer.from(bytes).toString('base64')}`;
    const hashed = hashedName(name, bytes);
    this.files.set(hashed, bytes);
    return hashed;
  }

  /** Ships the images, sounds and other plain files that an element names. */
  shipMedia(element: Element): void {
    const rewrite = (url: string) => {
      if (!isLocal(url)) return url;
      const file = this.locate(url, element);
      this.inputs.add(file);
      return this.ship(basename(file), readFileSync(file)) + (url.match(/#.*/)?.[0] ?? '');
    };
    const update = (name: string, change: (value: string) => string) => {
      const value = attribute(element, name);
      if (value !== undefined) setAttribute(element, name, change(value));
    };
    if (element.tagName === 'link' && !FILE_LINKS.test(attribute(element, 'rel') ?? '')) return;
    for (const name of URL_ATTRIBUTES[element.tagName] ?? []) update(name, rewrite);
    update('srcset', (list) => list.replace(/(?<=^\s*|,\s*)(data:\S+|[^\s,]+)/g, rewrite));
    update('style', (css) =>
      css.replace(/url\((['"]?)(.*?)\1\)/g, (_, quote, url) => `url(${quote}${rewrite(url)}${quote})`),
    );
  }
}
