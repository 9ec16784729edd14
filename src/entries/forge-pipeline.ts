#!/usr/bin/env node
import { enableCompileCache } from 'node:module';

enableCompileCache();
const [{ runCli }, { forgeDialect }] = await Promise.all([import('../cli/main.ts'), import('../cli/forge-dialect.ts')]);
await runCli(process.argv.slice(2), forgeDialect);
