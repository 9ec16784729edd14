// Packages the example game for the web, as one page that plays straight from disk.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const at = (path) => new URL(`../${path}`, import.meta.url);

function kiln(...args) {
  console.log(`$ kiln ${args.join(' ')}`);
  const options = { cwd: at('examples/lantern'), stdio: 'inherit' };
  const { status } = spawnSync(process.execPath, [fileURLToPath(at('dist/kiln.js')), ...args], options);
  if (status !== 0) process.exit(status ?? 1);
}

kiln('build');
kiln('package', '--target', 'web', '--embedded');
console.log(`\nTo play, open ${at('examples/lantern/dist/web/index.html')}`);
