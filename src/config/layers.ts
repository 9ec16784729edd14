import { UsageError } from '../base/errors.ts';
import { atAnyDepth, globMatcher, type Matcher } from '../base/glob.ts';
import { didYouMean } from '../base/text.ts';
import { expectTable } from './check.ts';
import type { Tables } from './config.ts';
import { type Document, errorAt, type KeyPath } from './toml.ts';

/** A set of tables from one place. Later layers win, key by key. */
export interface Layer {
  /** For `kiln explain`, such as `profile.low`. */
  origin: string;
  tables: Tables;
  /** Where the user wrote it. Absent for an engine's defaults and for presets. */
  written?: { document: Document; path: KeyPath };
  /** Which assets a rule applies to. */
  patterns?: string[];
  match?: Matcher;
}

export interface Selection {
  profile?: string;
  target?: string;
}

/** A config file's layers: those that are in force, in order, and all of them, to be checked. */
export interface ConfigLayers {
  plain: Layer[];
  rules: Layer[];
  all: Layer[];
}

function ruleLayers(document: Document, parent: KeyPath, rules: unknown): Layer[] {
  if (!Array.isArray(rules)) throw errorAt(document, [...parent, 'rule'], 'rules are written as [[rule]]');
  return rules.map((rule, index) => {
    const path = [...parent, 'rule', index];
    const { match, ...tables } = expectTable(document, path, rule);
    const patterns = [match].flat();
    if (!patterns.every((pattern) => typeof pattern === 'string')) {
      throw errorAt(document, path, 'a rule needs "match": a pattern such as "ui/**", or a list of them');
    }
    return {
      origin: `rule ${patterns.join(', ')}`,
      tables,
      written: { document, path },
      patterns,
      match: globMatcher(patterns.map(atAnyDepth)),
    };
  });
}

/** Later documents win, but every profile wins over every plain table, and every rule over both. */
export function splitLayers(documents: Document[], selection: Selection): ConfigLayers {
  const layers: ConfigLayers = { plain: [], rules: [], all: [] };
  const add = (document: Document, path: KeyPath, value: unknown, inForce: boolean) => {
    const { rule = [], ...tables } = expectTable(document, path, value);
    const layer = { origin: path.join('.') || document.file, tables, written: { document, path } };
    const rules = ruleLayers(document, path, rule);
    layers.all.push(layer, ...rules);
    if (!inForce) return;
    layers.plain.push(layer);
    layers.rules.push(...rules);
  };

  for (const document of documents) {
    const { profile: _profiles, target: _targets, ...base } = document.tables;
    add(document, [], base, true);
  }
  const profiles: string[] = [];
  for (const kind of ['target', 'profile'] as const) {
    for (const document of documents) {
      for (const [name, tables] of Object.entries(expectTable(document, [kind], document.tables[kind] ?? {}))) {
        add(document, [kind, name], tables, name === selection[kind]);
        if (kind === 'profile') profiles.push(name);
      }
    }
  }
  if (selection.profile !== undefined && !profiles.includes(selection.profile)) {
    const hint = didYouMean(selection.profile, profiles);
    throw new UsageError(`there is no [profile.${selection.profile}]${hint}`, { file: documents.at(-1)?.file });
  }
  return layers;
}

/** One table with every layer's keys merged. */
export function mergeTable(layers: Layer[], name: string): Tables {
  return Object.assign({}, ...layers.map(({ tables }) => tables[name]));
}

export function setsKey({ tables }: Layer, table: string, key: string): boolean {
  return (tables[table] as Tables | undefined)?.[key] !== undefined;
}
