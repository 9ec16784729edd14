import { join } from 'node:path';

// Bundled code lies flat in dist/; this source file lies one folder deeper.
const root = join(import.meta.dirname, import.meta.filename.endsWith('.ts') ? '../..' : '..');

/** The absolute path of a file that ships with Kiln, such as `dist/worker.js` or `include/kiln.h`. */
export function packageFile(path: string): string {
  return join(root, path);
}
