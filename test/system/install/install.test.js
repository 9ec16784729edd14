import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { createProject, REPOSITORY, temporaryFolder } from '../../support/project.js';
import { runTool } from '../../support/system.js';
import { png } from '../../unit/build/fixtures.js';

const GAME = {
  'package.json': '{ "name": "game", "private": true, "type": "module" }',
  'kiln.toml': '[texture]\noutput_format = "webp"\n[shader]\noutput_format = "spirv"',
  'assets/a.png': png(1, 64),
  'assets/b.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n',
  'assets/c.frag': '#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(1); }\n',
  'assets/d.wgsl': '@compute @workgroup_size(1) fn main() {}\n',
  'assets/e.lvl': 'level',
  'plugins/level.ts': `import { definePlugin } from 'kiln-pipeline';
    import * as v from 'valibot';
    export default definePlugin({
      name: 'level',
      extensions: ['.lvl'],
      settings: v.object({ copies: v.optional(v.number(), 2) }),
      process(asset, context) {
        context.emit(asset.stem + '.txt', new TextDecoder().decode(asset.bytes).repeat(asset.settings.copies));
      },
    });`,
  'game.ts': `import { open } from 'kiln-pipeline/runtime'; export const text: string = await (await open()).text('e.lvl');`,
  'read.ts': `import { type BuildResult, build } from 'kiln-pipeline';
    import { open } from 'kiln-pipeline/runtime';
    const result: BuildResult = await build();
    // @ts-expect-error The declarations are real ones.
    const wrong: string = result.cooked;
    const text: string = await (await open('game.kpak')).text('e.lvl');`,
};

const npm = (cwd, ...args) => runTool('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], { cwd });

/** Packing builds anew, so it is done in a clone, where it cannot disturb the other tests. */
function packClone() {
  const clone = temporaryFolder();
  runTool('git', ['clone', '--quiet', REPOSITORY, clone]);
  npm(clone, 'ci', '--include=dev', '--ignore-scripts');
  npm(clone, 'pack');
  return join(
    clone,
    readdirSync(clone).find((name) => name.endsWith('.tgz')),
  );
}

test.each([
  ['a packed tarball', () => [packClone(), '--ignore-scripts']],
  ['a git URL', () => [`git+${pathToFileURL(REPOSITORY).href.replace(/\/$/, '')}`]],
])('Kiln installs from %s, with types, and builds a project', (_, source) => {
  const { root: cwd, outputs } = createProject(GAME);
  npm(cwd, 'install', ...source());
  runTool(join(cwd, 'node_modules/.bin/kiln'), ['bundle', '-o', 'game.kpak'], { cwd });
  expect(outputs()).toEqual(['a.webp', 'b.glb', expect.stringMatching(/^c.*\.spv$/), 'd.wgsl', 'e.txt']);
  const read = `import { open } from 'kiln-pipeline/runtime'; console.log(await (await open('game.kpak')).text('e.lvl'));`;
  expect(runTool(process.execPath, ['--input-type=module', '-e', read], { cwd })).toBe('levellevel\n');
  const types = ['--typeRoots', join(REPOSITORY, 'node_modules/@types'), '--types', 'node'];
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2026', '--skipLibCheck', ...types];
  runTool(join(REPOSITORY, 'node_modules/.bin/tsc'), [...flags, 'read.ts', 'plugins/level.ts'], { cwd });
  // A browser game has no types for Node.
  const forBrowser = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2026', '--types', ''];
  runTool(join(REPOSITORY, 'node_modules/.bin/tsc'), [...forBrowser, 'game.ts'], { cwd });
});
