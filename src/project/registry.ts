import { pathToFileURL } from 'node:url';
import { KilnError, messageOf } from '../base/errors.ts';
import { sha256 } from '../base/hash.ts';
import { loadEngine } from '../engines/index.ts';
import type { AnyPlugin } from '../plugin/plugin.ts';
import { PluginRegistry } from '../plugin/registry.ts';

/** A project's plugin file or package, ready to import. */
export interface PluginModule {
  /** As the user knows it. */
  name: string;
  file: string;
  /** Of its code and of all that it imports. */
  identity: string;
  /** `imported`: by another plugin file, so it need not be one. `found`: in a folder that the config did not name. */
  role?: 'imported' | 'found';
}

/** All that a thread needs to have the same plugins as the one that opened the project. */
export interface RegistrySpec {
  engine: string;
  identity: string;
  modules: PluginModule[];
}

const NOT_FOR_KILN = " (if this folder holds the game's own code, set plugins_dir = false under [pipeline])";

function isPlugin(plugin: Partial<AnyPlugin> | undefined): plugin is AnyPlugin {
  return (
    typeof plugin?.name === 'string' &&
    plugin.name !== '' &&
    !!(plugin.process ?? plugin.plan ?? plugin.inspect ?? plugin.finalize)
  );
}

function checkPlugin(plugin: Partial<AnyPlugin> | undefined): AnyPlugin {
  if (!isPlugin(plugin)) {
    throw new KilnError(
      'its default export is not definePlugin({ name, extensions, process }); start its name with _ if it is no plugin',
    );
  }
  if (plugin.settings && !plugin.settings.entries) throw new KilnError('"settings" must be a valibot object schema');
  plugin.extensions ??= [];
  if (!Array.isArray(plugin.extensions)) throw new KilnError('"extensions" must be a list, such as [".lvl"]');
  return plugin;
}

export async function loadRegistry(spec: RegistrySpec): Promise<{ registry: PluginRegistry; extensions: unknown[] }> {
  const registry = new PluginRegistry();
  const extensions: unknown[] = [];
  for (const plugin of (await loadEngine(spec.engine)).plugins)
    registry.register(plugin, { identity: spec.identity, builtIn: true });
  const builtIn = registry.plugins.length;
  const anyIsPlugin = () => registry.plugins.length > builtIn;
  for (const { name, file, identity, role } of spec.modules) {
    try {
      const origin = { identity: sha256(spec.identity + identity), builtIn: false };
      for (const exported of [(await import(pathToFileURL(file).href)).default].flat()) {
        if (exported?.kind) extensions.push(exported);
        else if (role !== 'imported' || isPlugin(exported)) registry.register(checkPlugin(exported), origin);
      }
    } catch (cause) {
      throw new KilnError(messageOf(cause) + (role === 'found' && !anyIsPlugin() ? NOT_FOR_KILN : ''), {
        file: name,
        cause,
      });
    }
  }
  return { registry, extensions };
}
