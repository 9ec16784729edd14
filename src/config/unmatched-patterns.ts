import type { Diagnostic } from '../base/errors.ts';
import { globMatcher } from '../base/glob.ts';
import { relativePath } from '../base/paths.ts';
import type { Config } from './config.ts';
import { errorAt } from './toml.ts';

const tidy = (pattern: string) => pattern.replaceAll('\\', '/').replace(/^\.?\//, '');

/** What a pattern means if it was written from the config's folder, rather than from inside a source folder. */
function fromSourceFolder(pattern: string, { root, mounts }: Config): string[] {
  const written = tidy(pattern);
  return mounts.flatMap(({ folder, prefix }) => {
    const start = `${relativePath(root, folder)}/`;
    return written.startsWith(start) ? (prefix && `${prefix}/`) + written.slice(start.length) : [];
  });
}

/** A warning for each rule in the user's own config that applies to none of `paths`. */
function unmatchedRules(config: Config, paths: string[]): Diagnostic[] {
  return config.settings.rules.flatMap(({ match, patterns = [], written }): Diagnostic[] => {
    if (!match || written?.document.text === undefined || written.document.warnings || paths.some(match)) return [];
    const likely = patterns
      .flatMap((pattern) => [...fromSourceFolder(pattern, config), `${tidy(pattern)}/**`, `**/${tidy(pattern)}`])
      .find((pattern) => !pattern.startsWith('!') && paths.some(globMatcher(pattern)));
    const message = `the rule "${patterns.join('", "')}" matches no source${likely ? ` (did you mean "${likely}"?)` : ''}`;
    const { line } = errorAt(written.document, [...written.path, 'match'], message);
    return [{ severity: 'warning', file: written.document.file, line, message }];
  });
}

/** To ignore what is not there is normal, so this warns only of a pattern that misses the files it was meant for. */
function misplacedIgnores(config: Config, paths: string[]): Diagnostic[] {
  const file = config.file ? relativePath(config.root, config.file) : '';
  return config.ignore.flatMap((pattern): Diagnostic[] => {
    const meant = fromSourceFolder(pattern, config).find((inside) => paths.some(globMatcher([inside, `${inside}/**`])));
    if (!meant || meant === tidy(pattern)) return [];
    const message = `ignore "${pattern}" has no effect: patterns start inside the source folder (did you mean "${meant}"?)`;
    return [{ severity: 'warning', file, message }];
  });
}

/** Warnings for the config's patterns that do nothing. `paths` are those of every source and group. */
export function unmatchedPatterns(config: Config, paths: string[]): Diagnostic[] {
  return [...unmatchedRules(config, paths), ...misplacedIgnores(config, paths)];
}
