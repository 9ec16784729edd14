import type { Setup, Tool } from '../target.ts';
import { findPeer, findProgram } from '../toolchain/find.ts';

export function findPython(setup: Setup): Tool {
  const usual = process.platform === 'win32' ? ['python', 'py'] : ['python3', 'python'];
  return findProgram(setup, setup.config.package.python ?? usual, 'install Python 3, or name it in [package] python');
}

export function findPyodide(setup: Setup): Tool {
  return findPeer(setup, 'pyodide', 'run: npm install --save-dev pyodide@314.0.8');
}
