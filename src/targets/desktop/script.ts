import { LOOSE_FOLDER, looseAssets, PACK_NAME, packAssets, staysLoose } from '../assets.ts';
import { entryFile, includedFiles } from '../entry.ts';
import type { System } from '../executable.ts';
import { merge } from '../files.ts';
import { fillTemplate, javascript } from '../template.ts';
import { bundleCode } from '../web/bundle.ts';
import { besideExecutable, type Program } from './app.ts';
import { bunTools, compileProgram, stageProgram } from './bun.ts';

/** A TypeScript or JavaScript program with no window of its own, in one executable with its assets. */
export function scriptProgram(system: System): Program {
  return {
    summary: 'one executable, made with Bun',
    tools: (setup) => bunTools(setup, system),
    before: (setup) => void entryFile(setup),
    async pack(context) {
      const { config, dev } = context;
      const game = await bundleCode(
        { root: config.root, dev, inline: true, warn: (message) => context.say(`warning: ${message}`) },
        {
          entryPoints: { game: entryFile(context) },
          entryNames: '[name]',
          platform: 'node',
          external: ['bun', 'bun:*'],
          loader: { '.node': 'copy' },
          // The game is imported by the launcher, yet it is the program.
          define: { 'import.meta.main': 'true', 'process.env.NODE_ENV': dev ? '"development"' : '"production"' },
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
