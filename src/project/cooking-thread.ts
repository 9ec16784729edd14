import { createPerformer } from '../build/perform.ts';
import type { Perform } from '../workers/protocol.ts';
import { serveThread } from '../workers/thread.ts';
import { loadRegistry, type RegistrySpec } from './registry.ts';

await serveThread(async (spec: RegistrySpec) => {
  const { registry } = await loadRegistry(spec);
  return createPerformer(registry) as Perform<never, never, unknown>;
});
