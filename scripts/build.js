// Builds dist/. Each file in scripts/build/ makes one part of it and default-exports an async function.
import { readdirSync, rmSync } from 'node:fs';

process.chdir(`${import.meta.dirname}/..`);
rmSync('dist', { recursive: true, force: true });

const parts = readdirSync('scripts/build').filter((name) => name.endsWith('.js'));
await Promise.all(parts.map(async (name) => (await import(`./build/${name}`)).default()));
