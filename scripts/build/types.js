import { execSync } from 'node:child_process';

/** Declarations are only needed in the published package, so a plain build skips them. */
export default async function buildTypes() {
  if (!process.argv.includes('--types')) return;
  execSync('tsc --declaration --emitDeclarationOnly --noCheck --stripInternal --outDir dist/types', {
    stdio: 'inherit',
  });
}
