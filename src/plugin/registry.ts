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
      const known = this.#steps.get(step.name);
      if (known && known.step !== step) throw new KilnError(`two different steps are named "${step.name}"`);
      if (!known) this.#steps.set(step.name, { step, origin });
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

  stepNamed(name: string): { step: Step<never, unknown>; origin: Origin } {
    const found = this.#steps.get(name);
    if (!found) throw new KilnError(`the step "${name}" is not listed in any plugin's "steps"`);
    return found;
  }
}
