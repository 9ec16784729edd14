import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { CLI, listFiles } from '../../support/project.js';

export function png(shade, size = 4) {
  const image = new PNG({ width: size, height: size });
  for (let at = 0; at < image.data.length; at += 4) image.data.set([shade, at & 255, 255 - shade, 255], at);
  return PNG.sync.write(image);
}

/** Every file in a folder with its contents, for comparing whole folders. */
export function snapshot(folder) {
  return Object.fromEntries(listFiles(folder).map((path) => [path, readFileSync(join(folder, path), 'latin1')]));
}

/** Starts the CLI. `exited` gives its status and output. */
export function startKiln(project, ...args) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd: project.root });
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].on('data', (text) => {
      printed[name] += text;
    });
  }
  return {
    child,
    printed,
    exited: new Promise((resolve) => child.on('close', (status) => resolve({ status, ...printed }))),
  };
}

/**
 * Cooks `.page` files line by line: `read PATH` inserts a source, `link PATH` another asset's final name,
 * `list GLOB` the matching paths, and `gate FILE` waits until that file exists.
 */
export const PAGE_PLUGIN = `
import { existsSync } from 'node:fs';
import { definePlugin } from 'kiln-pipeline';
import * as v from 'valibot';

export default definePlugin({
  name: 'page',
  extensions: ['.page'],
  settings: v.object({ title: v.optional(v.string(), '') }),
  outputExtensions: () => ['.html'],
  async process(asset, context) {
    const lines = [asset.settings.title];
    for (const line of Buffer.from(asset.bytes).toString().split('\\n')) {
      const [verb, path] = line.split(' ');
      if (verb === 'read') lines.push(context.exists(path) ? Buffer.from(await context.read(path)).toString() : 'none');
      else if (verb === 'link') lines.push(context.link((await context.resolve(path)).files[0]));
      else if (verb === 'list') lines.push((await context.list(path)).join());
      else if (verb === 'gate') while (!existsSync(path)) await new Promise((resolve) => setTimeout(resolve, 5));
      else lines.push(line);
    }
    context.emit(asset.stem + '.html', lines.filter(Boolean).join('\\n'));
  },
});`;
