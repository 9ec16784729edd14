import { readFileSync } from 'node:fs';
import * as v from 'valibot';
import { KilnError, messageOf } from '../base/errors.ts';
import { writeAtomically } from '../base/files.ts';
import { packageFile } from '../base/package-file.ts';
import { fillTemplate, javascript, markup } from '../base/template.ts';
import { decodeText } from '../base/text.ts';
import type { Baseline, Report } from './report.ts';

const savedReport = v.object({ assets: v.array(v.object({ key: v.string(), size: v.number() })) });

/** The sizes in a report that was saved as JSON. */
export function readBaseline(file: string): Baseline {
  try {
    const { assets } = v.parse(savedReport, JSON.parse(decodeText(readFileSync(file))));
    return new Map(assets.map(({ key, size }) => [key, size]));
  } catch (cause) {
    throw new KilnError(`a baseline is the saved output of "kiln report --json" (${messageOf(cause)})`, {
      file,
      cause,
    });
  }
}

/** One page that needs no other file and makes no request. */
export function writeReportPage(report: Report, file: string): void {
  const built = (name: string) => readFileSync(packageFile(`dist/report/${name}`), 'utf8');
  const values = {
    TITLE: markup(report.name),
    STYLE: built('style.css'),
    REPORT: javascript(report),
    SCRIPT: built('main.js'),
  };
  writeAtomically(file, fillTemplate('report/page.html.in', values));
}
