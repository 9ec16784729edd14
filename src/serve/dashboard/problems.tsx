import type { Diagnostic } from '../../base/errors.ts';
import type { Catalog } from '../protocol.ts';
import { assetLink } from './requests.ts';

const MOST_SHOWN = 500;

const keyOf = ({ file }: Diagnostic) => file.replace(/\.import\.toml$/i, '');
const errorsFirst = (diagnostics: Diagnostic[]) => diagnostics.toSorted((a, b) => a.severity.localeCompare(b.severity));

/** The worst that is said of each asset. */
export function severitiesOf(diagnostics: Diagnostic[]): Map<string, string> {
  return new Map(
    errorsFirst(diagnostics)
      .reverse()
      .map((one) => [keyOf(one), one.severity]),
  );
}

export function Problem({ diagnostic, href }: { diagnostic: Diagnostic; href?: string }) {
  const { severity, file, line, message } = diagnostic;
  return (
    <a class={`problem ${severity}`} href={href}>
      <b>{line === undefined ? file : `${file}:${line}`}</b>
      <span>{message}</span>
    </a>
  );
}

export function Problems({ catalog: { diagnostics, tiles } }: { catalog: Catalog }) {
  const keys = new Set(tiles.map(({ key }) => key));
  return (
    <main>
      <div class="toolbar">
        <h1>Problems</h1>
        <output>{diagnostics.length > MOST_SHOWN && `The first ${MOST_SHOWN} of ${diagnostics.length}`}</output>
      </div>
      <div class="problems">
        {errorsFirst(diagnostics)
          .slice(0, MOST_SHOWN)
          .map((one, index) => (
            <Problem key={index} diagnostic={one} href={keys.has(keyOf(one)) ? assetLink(keyOf(one)) : undefined} />
          ))}
      </div>
      {diagnostics.length === 0 && <p class="notice">No errors and no warnings.</p>}
    </main>
  );
}
