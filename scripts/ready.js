// Makes a fresh clone usable: installs dependencies if they are missing (which also builds), or else builds.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const installed = existsSync(new URL('../node_modules/vitest', import.meta.url));
execSync(installed ? 'npm run --silent build' : 'npm ci --include=dev', { stdio: 'inherit' });
