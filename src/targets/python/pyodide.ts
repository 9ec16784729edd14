import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fillTemplate, javascript, markup } from '../../base/template.ts';
import { zipFiles } from '../archive.ts';
import { hashedName } from '../files.ts';
import { iconPng } from '../identity.ts';
import type { Content, Files, Setup } from '../target.ts';
import { pathOf } from '../toolchain/find.ts';
import { SITE_ICON_SIZE } from '../web/site.ts';
import { findPyodide } from './tools.ts';
import { chooseWheels } from './wheels.ts';

const RUNTIME_FILES = ['pyodide.mjs', 'pyodide.asm.mjs', 'pyodide.asm.wasm', 'python_stdlib.zip', 'pyodide-lock.json'];

export interface PyodideSite {
  /** Zipped by name, and unpacked in the browser: `{ project: { files, into: '/project' } }`. */
  archives: Record<string, { files: Files; into: string }>;
  /** Met from `[package] wheels_dir`. */
  requirements: string[];
  /** Python that starts the game. It may use `await`. */
  bootstrap: string;
  /** HTML for the page's body, such as a canvas. */
  body: string;
}

/** A site that runs Python with nothing from another host. */
export async function pyodideSite(setup: Setup, site: PyodideSite): Promise<Files> {
  const files = new Map<string, Content>();
  const ship = (name: string, content: Content) => {
    const hashed = hashedName(name, content);
    files.set(hashed, content);
    return hashed;
  };

  const pyodide = pathOf(findPyodide(setup));
  const runtime = `pyodide-${JSON.parse(readFileSync(join(pyodide, 'package.json'), 'utf8')).version}`;
  for (const name of RUNTIME_FILES) files.set(`${runtime}/${name}`, { file: join(pyodide, name) });

  // A wheel's name says what it is, so its hash goes into a folder's.
  const wheels = (await chooseWheels(setup, site.requirements)).map((file) => {
    const path = `${hashedName('wheel', { file })}/${basename(file)}`;
    files.set(path, { file });
    return path;
  });
  const archives = [];
  for (const [name, archive] of Object.entries(site.archives)) {
    archives.push([ship(`${name}.zip`, await zipFiles(setup, `${name}.zip`, archive.files)), archive.into]);
  }
  const script = fillTemplate('python/start.js.in', {
    RUNTIME: javascript(`./${runtime}/pyodide.mjs`),
    WHEELS: javascript(wheels),
    ARCHIVES: javascript(archives),
    BOOTSTRAP: javascript(site.bootstrap),
  });
  const icon = await iconPng(setup, SITE_ICON_SIZE);
  const head = `<meta charset="utf-8"><title>${markup(setup.name)}</title><link rel="icon" href="${icon ? ship('icon.png', icon) : 'data:,'}">`;
  return files.set(
    'index.html',
    fillTemplate('web/page.html.in', { HEAD: head, BODY: site.body, SCRIPT: ship('start.js', script) }),
  );
}
