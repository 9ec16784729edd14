import { randomUUID } from 'node:crypto';
import { lstatSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { KilnError } from '../base/errors.ts';
import { readIfPresent, writeAtomically } from '../base/files.ts';
import { isWithin } from '../base/paths.ts';
import { decodeText } from '../base/text.ts';
import { currentRow } from '../build/file-index.ts';
import type { Recipes } from '../build/recipes.ts';
import { SIDECAR, SourceTable, toSource } from '../build/source-table.ts';
import { cacheLayout } from '../cache/upkeep.ts';
import type { Config, Tables } from '../config/config.ts';
import { ASSET, type AssetSettings, type Configurable } from '../config/settings.ts';
import { isTable, parseDocument } from '../config/toml.ts';
import type { Json } from '../plugin/manifest.ts';
import type { AnyPlugin } from '../plugin/plugin.ts';
import { Refusal } from '../targets/web/http.ts';
import { inventoryOf } from './inventory.ts';
import type { SettingsEdit, SettingsForm } from './protocol.ts';
import { fieldsOf } from './settings-fields.ts';
import { editToml } from './toml-edit.ts';
import type { Snapshot } from './watcher.ts';

const SUFFIX = '.import.toml';

/** The file or folder at a source path, however its accents are spelt on disk. */
function findBelow(folder: string, [name, ...rest]: string[]): string | undefined {
  const found = readdirSync(folder).find((entry) => entry.normalize() === name);
  return found && (rest.length > 0 ? findBelow(join(folder, found), rest) : join(folder, found));
}

/** Where an asset's `.import.toml` is, or belongs. */
function locateSidecar({ mounts }: Config, key: string): string | undefined {
  const owner = mounts
    .filter(({ prefix }) => prefix === '' || key.startsWith(`${prefix}/`))
    .map(({ prefix, folder }) => findBelow(folder, key.slice(prefix ? prefix.length + 1 : 0).split('/')))
    .find(Boolean);
  if (!owner || !mounts.some(({ folder }) => isWithin(folder, realpathSync.native(dirname(owner))))) return undefined;
  const siblings = readdirSync(dirname(owner)).map((name) => join(dirname(owner), name));
  const isOwn = (file: string) => SIDECAR.test(file) && file.replace(SIDECAR, '').normalize() === owner.normalize();
  const file = siblings.find(isOwn) ?? owner + SUFFIX;
  // A link could lead out of the project.
  return (lstatSync(file, { throwIfNoEntry: false })?.isFile() ?? true) ? file : undefined;
}

interface Subject {
  config: Config;
  recipes: Recipes;
  key: string;
  file: string;
  /** The plugin of the group that it is, or is a member of. */
  grouper?: AnyPlugin;
  isMember: boolean;
}

/** One asset's `.import.toml`. */
export class Sidecar {
  readonly #subject: Subject;
  readonly #path: string;

  private constructor(subject: Subject) {
    this.#subject = subject;
    this.#path = subject.key + SUFFIX;
  }

  /** Undefined for what can have no settings of its own. */
  static async of(snapshot: Snapshot, key: string): Promise<Sidecar | undefined> {
    const { config, registry, builder } = snapshot.project;
    const { groups, partOf, tiles } = inventoryOf(snapshot);
    const tile = tiles.find((candidate) => candidate.key === key);
    const group = groups.get(key) ?? groups.get(tile?.partOf ?? '');
    const file = tile && (group || tile.type !== 'part') && locateSidecar(config, key);
    if (!file) return undefined;
    const { recipes } = builder.workshop();
    const grouper = group && registry.byName(group.plugin);
    return new Sidecar({ config, recipes, key, file, grouper, isMember: !!group && partOf.has(key) });
  }

  /** The settings that a build would find if the file held `text`. Throws what that build would. */
  #resolve(text: string): { settings: AssetSettings; owners: Configurable[] } {
    const { config, recipes, key, grouper, isMember } = this.#subject;
    const table = new SourceTable();
    const trial = join(cacheLayout(config.cacheDir).scratch, `${randomUUID()}.toml`);
    try {
      if (text !== '') {
        writeAtomically(trial, text);
        table.sidecars.set(key, { ...toSource(trial, currentRow(trial, undefined)), path: this.#path });
      }
      const { settings, plugins } = grouper ? recipes.forGroup(key, table, grouper) : recipes.forSource(key, table);
      const used = isMember ? [] : plugins.flatMap(({ uses = [] }) => uses);
      const owners = [...new Set<Configurable>([...plugins, ...used, ASSET])];
      for (const owner of owners) settings.of(owner);
      return { settings, owners };
    } finally {
      rmSync(trial, { force: true });
    }
  }

  /** What `text` sets, by the name of the table that gets it. Nothing, if it is faulty. */
  #tablesOf(text: string): Record<string, Tables | undefined> {
    try {
      return text === '' ? {} : (this.#resolve(text).settings.layers.at(-1)?.tables as Record<string, Tables>);
    } catch (error) {
      if (error instanceof KilnError) return {};
      throw error;
    }
  }

  #read(): string {
    return decodeText(readIfPresent(this.#subject.file) ?? new Uint8Array(), this.#path);
  }

  form(): SettingsForm {
    const text =
      readIfPresent(this.#subject.file)
        ?.toString()
        .replace(/^\uFEFF/, '') ?? '';
    const { settings, owners } = this.#resolve('');
    const own = this.#tablesOf(text);
    const tables = owners.map((owner) => ({
      name: owner.name,
      fields: fieldsOf(owner, this.#subject.isMember).map((field) => ({
        ...field,
        inherited: (settings.of(owner) as Tables)[field.key] as Json,
        own: own[owner.name]?.[field.key] as Json,
      })),
    }));
    return { file: this.#path, text, tables: tables.filter(({ fields }) => fields.length > 0) };
  }

  #withSetting(text: string, { table, key, value }: Extract<SettingsEdit, { key: string }>): string {
    if (!this.form().tables.some(({ name, fields }) => name === table && fields.some((field) => field.key === key))) {
      throw new KilnError(`"${table}.${key}" is not a setting of this asset`);
    }
    const { tables } = parseDocument(Buffer.from(text), this.#path);
    /** The tables that would get the key, were it written flat. */
    const takers = (flat: unknown) => Object.keys(this.#tablesOf(editToml('', [key], flat)));
    const isFlat = Object.hasOwn(tables, key) && takers(tables[key]).includes(table);
    const isInTable = isTable(tables[table]) && Object.hasOwn(tables[table], key);
    if (value === undefined) {
      const rest = isInTable ? editToml(text, [table, key], undefined) : text;
      return isFlat ? editToml(rest, [key], undefined) : rest;
    }
    if (!isInTable && (isFlat || !Object.hasOwn(tables, key)) && takers(value).join() === table) {
      return editToml(text, [key], value);
    }
    return editToml(text, [table, key], value);
  }

  /** Writes the file if a build would accept it, and deletes it when nothing is left in it. */
  save(edit: SettingsEdit): void {
    const current = this.#read();
    if ('replaces' in edit && edit.replaces !== current) {
      throw new Refusal(409, `${this.#path} was changed elsewhere; look at it again before saving`);
    }
    const text = 'text' in edit ? edit.text : this.#withSetting(current, edit);
    this.#resolve(text);
    if (text.trim() === '') rmSync(this.#subject.file, { force: true });
    else if (text !== current) writeAtomically(this.#subject.file, text);
  }
}
