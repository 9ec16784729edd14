const IMPORT_STATEMENT = /^\s*import\s*[\w*{"']/m;
const EXPORT_STATEMENT = /^\s*export\s/m;
const COMMONJS_EXPORT = /\bmodule\.exports\b|\bexports[.[]/;

export const hasModuleSyntax = (code: string): boolean => IMPORT_STATEMENT.test(code) || EXPORT_STATEMENT.test(code);

/**
 * Under `"type": "commonjs"`, which `npm init` writes, esbuild takes a file that imports but exports nothing for
 * CommonJS. If an import of its awaits at the top level, the bundle is not valid JavaScript. An empty export prevents that.
 */
export function exportToAppend(code: string, file: string): string {
  const isModule = /\.[jt]sx?$/.test(file) && IMPORT_STATEMENT.test(code) && !COMMONJS_EXPORT.test(code);
  return isModule ? '\n;export {};' : '';
}
