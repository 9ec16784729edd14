import { createPerformer } from '../build/perform.ts';
import { loadRegistry, type RegistrySpec } from '../project/registry.ts';
import type { Perform } from '../workers/protocol.ts';
import { serveThread } from '../workers/thread.ts';

await serveThread(async (spec: RegistrySpec) => {
  const { registry } = await loadRegistry(spec);
  return createPerformer(registry) as Perform<never, never, unknown>;
});
