import { splitPath } from '../../base/paths.ts';
import { c, fillTemplate } from '../../base/template.ts';
import { merge, readContent } from '../files.ts';
import { embed } from '../native/embed.ts';
import { embeddingOf } from '../native/generated.ts';
import type { Content, Files } from '../target.ts';
import type { CompiledIn } from './content.ts';
import type { Game } from './game.ts';

interface Entry {
  name: string;
  content: Content;
  isEngine: boolean;
}

const isEngine = (path: string) => path.startsWith('Engine/');

function entriesOf(files: Files, nameOf: (path: string) => string): Entry[] {
  return [...files].map(([path, content]) => ({ name: nameOf(path), content, isEngine: isEngine(path) }));
}

/** A compiled-in script is known by its bare name. The one that a loose game would find first keeps it. */
function scriptEntries({ name, setup }: Game, scripts: Files): Entry[] {
  const rank = (path: string) => (path.startsWith(`${name}/Scripts/`) ? 0 : isEngine(path) ? 2 : 1);
  const owners = new Map<string, string>();
  return [...scripts]
    .sort(([a], [b]) => rank(a) - rank(b))
    .flatMap(([path, content]) => {
      const { stem } = splitPath(path);
      if (owners.has(stem)) {
        setup.say(`${path} is left out: embedded scripts are found by name, and ${owners.get(stem)} has it`);
        return [];
      }
      owners.set(stem, path);
      return { name: stem, content, isEngine: false };
    });
}

/** The four files that every Polyphase program is compiled with. Their tables are empty if nothing is compiled in. */
export function generateSources(game: Game, compiledIn: CompiledIn, config: Content = ''): Files {
  const method = embeddingOf(game.setup, game.platform === 'windows');
  const source = (name: string, symbol: string, tables: Record<string, Entry[]>, values = {}) => {
    const contents = Object.values(tables).flatMap((entries) => entries.map(({ content }) => content));
    const { definition, spans, files } = embed(`${name}.cpp`, symbol, contents, method);
    const filled: Record<string, string | number> = { ...values, DEFINITION: definition };
    let next = 0;
    for (const [table, entries] of Object.entries(tables)) {
      const rows = entries.map((entry) => {
        const { offset, size } = spans[next++];
        return `    {${c(entry.name)}, (const char *)${symbol} + ${offset}, ${size}, ${entry.isEngine}},`;
      });
      filled[`${table}_COUNT`] = rows.length;
      // C++ has no empty arrays.
      filled[`${table}_ROWS`] = rows.join('\n') || '    {},';
    }
    const texts = ['h', 'cpp'].map(
      (kind) => [`${name}.${kind}`, fillTemplate(`polyphase/${name}.${kind}.in`, filled)] as const,
    );
    return merge(new Map(texts), files);
  };

  const assets = entriesOf(compiledIn.assets, (path) => splitPath(path).stem);
  const raw = entriesOf(compiledIn.raw, (path) => (isEngine(path) ? path : path.slice(game.name.length + 1)));
  const ini = readContent(config);
  return merge(
    source(
      'EmbeddedAssets',
      'kiln_assets_data',
      { ASSET: assets, RAW: raw },
      { CONFIG: c(ini.toString()), CONFIG_SIZE: ini.length },
    ),
    source('EmbeddedScripts', 'kiln_scripts_data', { SCRIPT: scriptEntries(game, compiledIn.scripts) }),
  );
}
