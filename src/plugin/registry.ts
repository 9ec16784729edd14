import { KilnError } from '../base/errors.ts';
import type { AnyPlugin } from './plugin.ts';
import type { Step } from './step.ts';

/** Where a plugin's code comes from. */
export interface Origin {
  /** Changes whenever the code does. It is part of every key. */
  identity: string;
  /** Built-in plugins may run on the calling thread. Others run on workers, under a time limit. */
  builtIn: boolean;
}

const RESERVED = ['pipeline', 'rule', 'match', 'profile', 'target', 'asset', 'cache', 'bundle', 'package', 'budget'];

/** The plugins of a project, in the order they run. */
export class PluginRegistry {
  readonly plugins: AnyPlugin[] = [];
  readonly #origins = new Map<string, Origin>();
  readonly #steps = new Map<string, { step: Step<never, unknown>; origin: Origin }>();
  readonly #stepNames = new Map<object, string>();
  readonly #byExtension = new Map<string, AnyPlugin[]>();

  register(plugin: AnyPlugin, origin: Origin): void {
    if (this.#origins.has(plugin.name) || RESERVED.includes(plugin.name)) {
      throw new KilnError(`the plugin name "${plugin.name}" is taken; choose another`);
    }
    const undotted = plugin.extensions.find((extension) => !/^(\*|\.[^./]+)$/.test(extension));
    if (undotted !== undefined) {
      throw new KilnError(
        `plugin "${plugin.name}": an extension is one dot and a word, such as ".lvl", not "${undotted}"`,
      );
    }
    for (const step of plugin.steps ?? []) {
      if (this.#stepNames.has(step)) continue;
      const known = this.#steps.get(step.name)?.origin;
      // Each plugin file is bundled with its own copy of a step that it shares with another.
      const name = known && known.identity !== origin.identity ? `${step.name} of ${origin.identity}` : step.name;
      if (this.#steps.has(name)) throw new KilnError(`two different steps are named "${step.name}"`);
      this.#steps.set(name, { step, origin });
      this.#stepNames.set(step, name);
    }
    this.plugins.push(plugin);
    this.#origins.set(plugin.name, origin);
    this.#byExtension.clear();
  }

  byName(name: string): AnyPlugin | undefined {
    return this.plugins.find((plugin) => plugin.name === name);
  }

  /** Every plugin that lists an extension, in any letter case. */
  byExtension(extension: string): AnyPlugin[] {
    let found = this.#byExtension.get(extension);
    if (!found) {
      const wanted = ['*', extension.toLowerCase()];
      found = this.plugins.filter(({ extensions }) => extensions.some((own) => wanted.includes(own.toLowerCase())));
      this.#byExtension.set(extension, found);
    }
    return found;
  }

  originOf(name: string): Origin {
    const origin = this.#origins.get(name);
    if (!origin) throw new KilnError(`there is no plugin "${name}"`);
    return origin;
  }

  /** The name under which any thread finds a step. */
  nameOf(step: { name: string }): string {
    return this.#stepNames.get(step) ?? step.name;
  }

  stepNamed(name: string): { step: Step<never, unknown>; origin: Origin } {
    const found = this.#steps.get(name);
    if (!found) throw new KilnError(`the step "${name}" is not listed in any plugin's "steps"`);
    return found;
  }
}
