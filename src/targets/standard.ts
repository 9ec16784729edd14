import type { Config } from '../config/config.ts';
import { android } from './android/target.ts';
import { desktopTarget, type Program } from './desktop/app.ts';
import { scriptProgram } from './desktop/script.ts';
import { windowProgram } from './desktop/window.ts';
import { entryKind } from './entry.ts';
import type { System } from './executable.ts';
import { nativeProgram } from './native/program.ts';
import { pythonProgram } from './python/program.ts';
import type { TargetList } from './target.ts';
import { web } from './web/target.ts';

const SYSTEMS: System[] = ['linux', 'windows', 'macos'];

const PROGRAMS = {
  page: windowProgram,
  script: scriptProgram,
  python: pythonProgram,
  cmake: nativeProgram,
  make: nativeProgram,
};

function programOf(config: Config, system: System): Program {
  const { command, prebuilt } = config.package;
  return PROGRAMS[command || prebuilt ? 'make' : (entryKind(config) ?? 'script')](system);
}

export const targets: TargetList = (config) => [
  web,
  ...SYSTEMS.map((system) => desktopTarget(system, programOf(config, system))),
  android(config),
];
