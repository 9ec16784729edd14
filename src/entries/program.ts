// All of Kiln that runs on Node is bundled from here, and `launch.ts` loads it. Each part starts up on first use.
import { createPerformer } from '../build/perform.ts';
import { forgeDialect } from '../cli/forge-dialect.ts';
import { runCli } from '../cli/main.ts';
import * as library from '../index.ts';
import { loadRegistry, type RegistrySpec } from '../project/registry.ts';
import type { Perform } from '../workers/protocol.ts';
import { serveThread } from '../workers/thread.ts';
import { allowTuning } from '../workers/tune-v8.ts';

function runCommand(dialect?: typeof forgeDialect): Promise<never> {
  allowTuning();
  return runCli(process.argv.slice(2), dialect);
}

async function prepareThread(spec: RegistrySpec) {
  const { registry } = await loadRegistry(spec);
  return createPerformer(registry) as Perform<never, never, unknown>;
}

/** By the name of the file in dist/ that runs or exports it. */
const entries = {
  kiln: () => runCommand(),
  'forge-pipeline': () => runCommand(forgeDialect),
  worker: () => serveThread(prepareThread),
  index: () => library,
  vite: (): typeof import('./vite.ts') => require('./vite.ts'),
};

/** `launch.ts` passes it in. */
declare const program: object;
Object.assign(program, entries);
