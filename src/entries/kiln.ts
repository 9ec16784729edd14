#!/usr/bin/env node
import { enableCompileCache } from 'node:module';

// It applies only to modules that are imported afterwards.
enableCompileCache();
const { runCli } = await import('../cli/main.ts');
await runCli(process.argv.slice(2));
