import { fileURLToPath } from 'node:url';

// Bundled code lies flat in dist/; this source file lies one folder deeper.
const root = new URL(import.meta.url.endsWith('.ts') ? '../../' : '../', import.meta.url);

/** The absolute path of a file that ships with Kiln, such as `dist/worker.js` or `include/kiln.h`. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(path, root));
}
