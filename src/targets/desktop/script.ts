import { readFileSync, realpathSync } from 'node:fs';
import type { Plugin } from 'esbuild';
import { exportToAppend } from '../../base/es-module.ts';
import { fillTemplate, javascript } from '../../base/template.ts';
import { decodeText } from '../../base/text.ts';
import { LOOSE_FOLDER, looseAssets, PACK_NAME, packAssets, staysLoose } from '../assets.ts';
import { entryFile, includedFiles } from '../entry.ts';
import type { System } from '../executable.ts';
import { merge } from '../files.ts';
import { bundleCode } from '../web/bundle.ts';
import { besideExecutable, type Program } from './app.ts';
import { bunTools, compileProgram, stageProgram } from './bun.ts';

/** In a bundle all modules share one `import.meta`, by which none of them is the main one. */
function markMain(entry: string): Plugin {
  return {
    name: 'main',
    setup(build) {
      const real = realpathSync(entry);
      build.onLoad({ filter: /./, namespace: 'file' }, ({ path }) => {
        if (path !== real) return undefined;
        const code = decodeText(readFileSync(path), entry);
        return {
          contents: code.replace(/\bimport\.meta\.main\b/g, 'true') + exportToAppend(code, path),
          loader: 'default',
        };
      });
    },
  };
}

/** A TypeScript or JavaScript program with no window of its own, in one executable with its assets. */
export function scriptProgram(system: System): Program {
  return {
    summary: 'one executable, made with Bun',
    tools: (setup) => bunTools(setup, system),
    before: (setup) => void entryFile(setup),
    async pack(context) {
      const { config, dev } = context;
      const entry = entryFile(context);
      const game = await bundleCode(
        { root: config.root, dev, inline: true, warn: (message) => context.say(`warning: ${message}`) },
        {
          entryPoints: { game: entry },
          entryNames: '[name]',
          platform: 'node',
          external: ['bun', 'bun:*'],
          loader: { '.node': 'copy' },
          plugins: [markMain(entry)],
        },
      );
      const loose = staysLoose(context);
      const assets = loose ? looseAssets(context) : await packAssets(context, { single: true });
      const settings = loose
        ? fillTemplate('desktop/loose.js.in', { FOLDER: javascript(besideExecutable(system, `${LOOSE_FOLDER}/`)) })
        : fillTemplate('desktop/packed.js.in', { PACK: javascript(`./${PACK_NAME}`) });
      const launcher = new Map([
        ['settings.js', settings],
        ['main.js', "import './settings.js';\nimport './game.js';\n"],
      ]);
      await stageProgram(context, merge(game.files, launcher, loose ? new Map() : assets.files));
      return merge(includedFiles(context), loose ? assets.files : new Map());
    },
    compile: (context) => compileProgram(context, system, ['./main.js'], false),
  };
}
