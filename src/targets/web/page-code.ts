import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { BuildOptions, Loader, Plugin } from 'esbuild';
import { KilnError, messageOf } from '../../base/errors.ts';
import { hasModuleSyntax } from '../../base/es-module.ts';
import { relativePath } from '../../base/paths.ts';
import { decodeText } from '../../base/text.ts';
import { type Bundle, bundleCode } from './bundle.ts';
import { attribute, type Element, insert, remove, setAttribute, setText, textOf } from './dom.ts';
import { isLocal, type PageFiles } from './references.ts';

type ImportMap = Record<string, string>;

function textIn({ files }: Bundle, name = ''): string {
  return new TextDecoder().decode(files.get(name));
}

/** Blank lines ahead of code from inside the page, so that errors give the page's line numbers. */
function inPlace(element: Element): string {
  return '\n'.repeat((element.sourceCodeLocation?.startTag?.endLine ?? 1) - 1) + textOf(element);
}

export function readImportMap(page: PageFiles, element: Element | undefined): ImportMap {
  try {
    return element ? { ...JSON.parse(textOf(element)).imports } : {};
  } catch (cause) {
    throw new KilnError(`the import map is not valid: ${messageOf(cause)}`, { file: page.name, cause });
  }
}

/** Serves the page's inline code as `page:N`, and resolves paths as a browser would: by the import map, and from `/`. */
function pagePlugin(page: PageFiles, inline: string[], loader: Loader, imports: ImportMap): Plugin {
  const resolveDir = dirname(page.entry);
  const keys = Object.keys(imports).sort((a, b) => b.length - a.length);
  return {
    name: 'page',
    setup(build) {
      build.onResolve({ filter: /^page:/ }, ({ path }) => ({
        namespace: 'page',
        path: `${page.name}#${path.slice(5)}`,
      }));
      build.onLoad({ filter: /./, namespace: 'page' }, ({ path }) => ({
        contents: inline[Number(path.split('#').at(-1))],
        resolveDir,
        loader,
      }));
      build.onResolve({ filter: keys.length > 0 ? /^[^.]/ : /^\/[^/]/ }, ({ path, kind, pluginData }) => {
        if (pluginData || kind === 'entry-point') return undefined;
        const key = keys.find((name) => name === path || (name.endsWith('/') && path.startsWith(name)));
        const url = key ? imports[key] + path.slice(key.length) : path;
        if (key && !isLocal(url)) return { external: true };
        if (!key && !/^\/[^/]/.test(url)) return undefined;
        return build.resolve(join(resolveDir, url), { kind, resolveDir, pluginData: true });
      });
    },
  };
}

function bundleInline(
  page: PageFiles,
  name: string,
  code: string[],
  loader: Loader,
  build: BuildOptions = {},
  imports = {},
) {
  const plugins = [pagePlugin(page, code, loader, imports)];
  return bundleCode(page.options, { entryPoints: { [name]: 'page:0' }, plugins, ...build });
}

/** The path by which the page's own code can import a file. */
function specifier(page: PageFiles, file: string): string {
  return JSON.stringify(`./${relativePath(dirname(page.entry), file)}`);
}

function attachStyle(page: PageFiles, bundle: Bundle, next: Element): void {
  if (!bundle.style || !next.parentNode) return;
  const element = insert(next.parentNode, page.options.inline ? '<style></style>' : '<link rel="stylesheet">', next);
  if (page.options.inline) setText(element, textIn(bundle, bundle.style));
  else setAttribute(element, 'href', bundle.style);
  for (const name of ['id', 'media']) if (next.tagName === 'link') setAttribute(element, name, attribute(next, name));
}

function attachScript(page: PageFiles, bundle: Bundle, element: Element): void {
  const { inline } = page.options;
  const code = textIn(bundle, bundle.script);
  attachStyle(page, bundle, element);
  page.add(bundle, ...(inline ? [bundle.script, bundle.style] : []));
  setAttribute(element, 'integrity', undefined);
  if (inline && attribute(element, 'defer') !== undefined && attribute(element, 'type') !== 'module') {
    // Browsers defer only scripts that have a source.
    setAttribute(element, 'src', page.ship('script.js', Buffer.from(code)));
    return;
  }
  setAttribute(element, 'src', inline ? undefined : bundle.script);
  // esbuild escapes "</script"; an opened comment would also keep the element from closing.
  setText(element, inline ? code.replaceAll('<!--', '\\x3C!--') : '');
}

/** All module scripts become one, in their order, so that they share the modules they import. */
export async function bundleModules(page: PageFiles, scripts: Element[], imports: ImportMap): Promise<void> {
  if (scripts.length === 0) return;
  const specifiers = scripts.map((script, index) => {
    const source = attribute(script, 'src');
    return source === undefined ? `"page:${index + 1}"` : specifier(page, page.locate(source, script));
  });
  // A bare import would be dropped under a package.json that says "sideEffects": false.
  const code = [
    specifiers.map((name, index) => `export * as script${index} from ${name};`).join('\n'),
    ...scripts.map(inPlace),
  ];
  const bundle = await bundleInline(page, 'game', code, 'js', { splitting: !page.options.inline }, imports);
  for (const script of scripts.slice(0, -1)) remove(script);
  attachScript(page, bundle, scripts[scripts.length - 1]);
}

/** A script that is no module keeps its globals. One that imports is bundled all the same. */
export async function bundleClassicScript(page: PageFiles, element: Element, index: number): Promise<void> {
  const file = page.locate(attribute(element, 'src') ?? '', element);
  const imports = hasModuleSyntax(decodeText(readFileSync(file), file));
  const build = {
    entryPoints: { [`script${index}`]: file },
    bundle: imports,
    format: imports ? 'iife' : undefined,
  } as const;
  attachScript(page, await bundleCode(page.options, build), element);
}

export async function bundleStyle(page: PageFiles, element: Element, index: number): Promise<void> {
  const isLink = element.tagName === 'link';
  const code = isLink
    ? `@import ${specifier(page, page.locate(attribute(element, 'href') ?? '', element))};`
    : inPlace(element);
  const bundle = await bundleInline(page, `style${index}`, [code], 'css');
  page.add(bundle, page.options.inline || !isLink ? bundle.style : undefined);
  if (isLink) {
    attachStyle(page, bundle, element);
    remove(element);
  } else setText(element, textIn(bundle, bundle.style));
}
