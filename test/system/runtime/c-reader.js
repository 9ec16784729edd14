import { join } from 'node:path';
import { REPOSITORY, temporaryFolder } from '../../support/project.js';
import { findTool, runTool } from '../../support/system.js';

const WARNINGS = ['-Wall', '-Wextra', '-Wconversion', '-Wshadow', '-pedantic', '-Werror'];

/** Compiles reader.c, and returns the program's path. */
export function compileReader(compiler, flags, libraries = []) {
  const program = join(temporaryFolder(), 'reader');
  const source = join(REPOSITORY, 'test/system/runtime/reader.c');
  runTool(findTool(compiler), [
    ...WARNINGS,
    ...flags,
    '-I',
    join(REPOSITORY, 'include'),
    source,
    '-o',
    program,
    ...libraries,
  ]);
  return program;
}

/** The line that reader.c prints for a file. */
export const lineFor = (path, data) =>
  `${path} ${Buffer.from(data).reduce((sum, byte) => (Math.imul(sum, 31) + byte) >>> 0, 0)}`;
