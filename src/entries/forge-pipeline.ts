#!/usr/bin/env node
import { forgeDialect } from '../cli/forge-dialect.ts';
import { runCli } from '../cli/main.ts';

await runCli(process.argv.slice(2), forgeDialect);
