import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY } from './project.js';

export const read = (page) => readFileSync(join(REPOSITORY, page), 'utf8');
export const blocks = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n([\\s\\S]*?)^\`\`\``, 'gm'))].map((match) => match[1]);

/** Examples that start with a comment naming their file. */
export const filesOf = (page, language) =>
  Object.fromEntries(
    blocks(page, language).flatMap((text) => {
      const path = /^\/\/ (\S+)\n/.exec(text)?.[1];
      return path ? [[path, text]] : [];
    }),
  );
