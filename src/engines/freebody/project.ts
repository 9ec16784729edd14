import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { didYouMean } from '../../base/text.ts';
import { describeIssue } from '../../config/check.ts';
import type { Tables } from '../../config/config.ts';
import { errorAt, parseDocument } from '../../config/toml.ts';
import { ENGINE_ASSETS, findInstallation } from './installation.ts';
import { ENGINE_MOUNT, PROJECT_FILE } from './names.ts';

const text = v.pipe(v.string(), v.nonEmpty('must not be empty'));

/** Games keep keys of their own in this file, so others are let through. */
const projectSchema = v.object({
  name: v.optional(text),
  main_file: text,
  assets: text,
  code: text,
  dependencies: v.optional(v.array(v.pipe(v.string(), v.trim())), []),
});

/** Reads an `fbproject.toml`. */
export function readProject(file: string, engineDir?: string): Tables {
  const document = parseDocument(readFileSync(file), PROJECT_FILE);
  const project = v.safeParse(projectSchema, document.tables);
  if (!project.success) {
    const [issue] = project.issues;
    const key = String(issue.path?.[0].key);
    const misspelt = Object.keys(document.tables).find((other) => other !== key && didYouMean(other, [key], 2));
    const hint = misspelt ? ` (is "${misspelt}" meant?)` : '';
    throw errorAt(document, [misspelt ?? key], `${key}: ${describeIssue(issue)}${hint}`);
  }
  const { name, main_file, assets, code, dependencies } = project.output;
  const { engine } = findInstallation(dirname(file), engineDir);
  const engineAssets = engine && join(engine, ENGINE_ASSETS);
  const mount = engineAssets && existsSync(engineAssets) && { [ENGINE_MOUNT]: engineAssets };
  return {
    pipeline: { source_dir: { '': assets, ...mount } },
    package: { ...(name && { name }), entry: main_file, dependencies: dependencies.filter(Boolean) },
    freebody: { code_dir: code },
  };
}
