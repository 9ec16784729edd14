import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parse, serialize } from 'parse5';
import { fillTemplate, markup } from '../../base/template.ts';
import { decodeText } from '../../base/text.ts';
import { kindOf } from '../entry.ts';
import type { Files } from '../target.ts';
import type { BundleOptions } from './bundle.ts';
import { attribute, type Element, elementsOf, insert, remove } from './dom.ts';
import { bundleClassicScript, bundleModules, bundleStyle, readImportMap } from './page-code.ts';
import { isLocal, PageFiles } from './references.ts';

export const PAGE_NAME = 'index.html';

export interface PageOptions extends BundleOptions {
  /** For a page that has no title. */
  title: string;
  /** A PNG, for a page that has no icon. */
  icon?: Uint8Array;
  /** JavaScript to run before any of the page's own. It must be safe inside a `<script>` element. */
  prelude: string;
}

export interface Page {
  /** `index.html` and what it needs, all in one folder and referred to by relative URLs. */
  files: Files;
  /** Absolute paths of the files that went in. */
  inputs: string[];
}

function scriptType(element: Element): string | undefined {
  if (element.tagName !== 'script') return undefined;
  return (attribute(element, 'type') ?? '').toLowerCase().replace(/^$|^\w+\/(javascript|typescript)$/, 'classic');
}

function isLink(element: Element, relation: RegExp): boolean {
  return element.tagName === 'link' && relation.test(attribute(element, 'rel') ?? '');
}

function completeHead(page: PageFiles, elements: Element[], { title, icon, prelude }: PageOptions): void {
  const head = elements.find(({ tagName }) => tagName === 'head') as Element;
  const [first] = elementsOf(head);
  // The page is written as UTF-8, and browsers look for that only in its first kilobyte.
  insert(head, `<meta charset="utf-8"><script>${prelude}</script>`, first);
  for (const element of elements) if (element.tagName === 'meta' && attribute(element, 'charset')) remove(element);
  if (!elements.some(({ tagName }) => tagName === 'title')) insert(head, `<title>${markup(title)}</title>`);
  if (!elements.some((element) => isLink(element, /icon/i))) {
    insert(head, `<link rel="icon" href="${icon ? page.ship('icon.png', icon) : 'data:,'}">`);
  }
}

/** Bundles an HTML page with its scripts, styles and images. A script as the entry gets a plain page around it. */
export async function bundlePage(entry: string, options: PageOptions): Promise<Page> {
  const page = new PageFiles(entry, options);
  const source =
    kindOf(entry) === 'page'
      ? decodeText(readFileSync(entry), page.name)
      : fillTemplate('web/page.html.in', { SCRIPT: markup(encodeURIComponent(basename(entry))), HEAD: '', BODY: '' });
  const document = parse(source, { sourceCodeLocationInfo: true });
  const elements = elementsOf(document);

  const modules: Element[] = [];
  const work: (() => Promise<void>)[] = [];
  for (const [index, element] of elements.entries()) {
    const type = scriptType(element);
    const url = attribute(element, element.tagName === 'link' ? 'href' : 'src');
    if (type === 'module' && (url === undefined || isLocal(url))) modules.push(element);
    else if (type === 'classic' && isLocal(url)) work.push(() => bundleClassicScript(page, element, index));
    else if (element.tagName === 'style' || (isLink(element, /stylesheet/i) && isLocal(url))) {
      work.push(() => bundleStyle(page, element, index));
    } else if (isLink(element, /modulepreload/i) && isLocal(url)) remove(element);
    else page.shipMedia(element);
  }
  const importMap = elements.find((element) => scriptType(element) === 'importmap');
  await bundleModules(page, modules, readImportMap(page, importMap));
  for (const bundle of work) await bundle();

  completeHead(page, elementsOf(document), options);
  return { files: new Map([...page.files, [PAGE_NAME, serialize(document)]]), inputs: [...page.inputs] };
}
