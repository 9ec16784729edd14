import type { Tables } from '../config/config.ts';
import type { AnyPlugin, SettingsSchema } from '../plugin/plugin.ts';

/** Defaults and file writers for one game engine. It is data for the one build engine, never a pipeline of its own. */
export interface Engine {
  name: string;
  /** In the order they run. */
  plugins: AnyPlugin[];
  /** Config tables of its own that belong to no plugin. Their values are in `config.tables`. */
  tables?: Record<string, SettingsSchema<unknown>>;
  /** The lowest layer of settings, in the shape of `kiln.toml`. `[pipeline]` may be among them. */
  defaults?: Tables;
  /** Defaults on top of those for one package target, such as `wii`. */
  targetDefaults?(target: string): Tables;
  /** Reads the engine's own project file into the shape of `kiln.toml`. `file` is absolute. */
  readProject?(
    file: string,
    selection: {
      engineDir?: string;
      target?: string;
      profile?: string;
      track(file: string): void;
      warn(message: string): void;
    },
  ): Tables | Promise<Tables>;
  /** Its old tool's files may lie in the output folder, and are replaced without `--adopt`. */
  adoptsOutput?: boolean;
  /** A source that no plugin claims is left out, unless `copy` is set for it. */
  skipsUnclaimed?: boolean;
}
