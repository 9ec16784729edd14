import { type Diagnostic, diagnose } from '../base/errors.ts';
import { globMatcher } from '../base/glob.ts';
import { didYouMean, formatBytes } from '../base/text.ts';
import type { BuildOptions, BuildResult } from '../build/result.ts';
import type { BudgetTable } from '../config/budget-table.ts';
import type { Config } from '../config/config.ts';
import { setsKey } from '../config/layers.ts';
import { errorAt } from '../config/toml.ts';
import type { PluginRegistry } from '../plugin/registry.ts';
import { totalSize, type Weighed, weighShipment } from './shipment.ts';

/** One limit, and how much of it is used. */
export interface BudgetLine {
  kind: keyof BudgetTable;
  /** The type or the pattern. */
  subject?: string;
  limit: number;
  /** For `per_asset`, the largest asset's. */
  size: number;
  /** Keys of the largest assets that count against it. */
  largest: string[];
}

const LARGEST_NAMED = 3;

export function measureBudgets(
  { total, per_asset, types = {}, patterns = {} }: BudgetTable,
  shipped: Weighed[],
): BudgetLine[] {
  const bySize = shipped.toSorted((a, b) => b.size - a.size);
  const line = (kind: BudgetLine['kind'], limit: number, counted: Weighed[], subject?: string): BudgetLine => {
    const largest = counted.slice(0, LARGEST_NAMED).map(({ key }) => key);
    return { kind, subject, limit, size: totalSize(counted), largest };
  };
  const lines: BudgetLine[] = [];
  if (total !== undefined) lines.push(line('total', total, bySize));
  for (const [type, limit] of Object.entries(types)) {
    lines.push(
      line(
        'types',
        limit,
        bySize.filter(({ entry }) => entry.type === type),
        type,
      ),
    );
  }
  for (const [pattern, limit] of Object.entries(patterns)) {
    const matches = globMatcher(pattern);
    lines.push(
      line(
        'patterns',
        limit,
        bySize.filter(({ key }) => matches(key)),
        pattern,
      ),
    );
  }
  if (per_asset !== undefined) lines.push(line('per_asset', per_asset, bySize.slice(0, 1)));
  return lines;
}

const excess = (size: number, limit: number) =>
  `${formatBytes(size)}, which is ${formatBytes(size - limit)} over the budget of ${formatBytes(limit)}`;

/** Points at the line of the config that sets the limit. */
function blameLimit({ settings }: Config, { kind, subject }: BudgetLine, message: string): Diagnostic {
  const written = settings.project.layers.findLast((layer) => setsKey(layer, 'budget', kind))?.written;
  if (!written) return { severity: 'error', file: '[budget]', message };
  const path = [...written.path, 'budget', kind, ...(subject === undefined ? [] : [subject])];
  return diagnose(errorAt(written.document, path, message), '');
}

function checkBudgets(result: BuildResult, config: Config, { plugins }: PluginRegistry): Diagnostic[] {
  const { shipped } = weighShipment(result, config.bundle.roots);
  const types = ['file', ...plugins.map(({ name, type = name }) => type)];
  return measureBudgets(config.budget, shipped).flatMap((line): Diagnostic[] => {
    const { kind, subject, limit, size, largest } = line;
    if (kind === 'per_asset') {
      return shipped
        .filter((asset) => asset.size > limit)
        .map((asset) => ({
          severity: 'error',
          file: asset.key,
          message: `it takes ${excess(asset.size, limit)} for one asset`,
        }));
    }
    if (kind === 'types' && subject !== undefined && !types.includes(subject)) {
      return [blameLimit(config, line, `there is no asset type "${subject}"${didYouMean(subject, types)}`)];
    }
    if (kind === 'patterns' && largest.length === 0) {
      return [
        { ...blameLimit(config, line, `the budget for "${subject}" matches no asset that ships`), severity: 'warning' },
      ];
    }
    if (size <= limit) return [];
    const what = { total: 'the assets', types: `assets of type ${subject}`, patterns: `assets matching "${subject}"` }[
      kind
    ];
    return [blameLimit(config, line, `${what} take ${excess(size, limit)}; largest: ${largest.join(', ')}`)];
  });
}

/** Build options under which a result that is over budget has failed by the time any listener or caller sees it. */
export function enforcingBudgets(options: BuildOptions, config: Config, registry: PluginRegistry): BuildOptions {
  const enforce = (result: BuildResult) => {
    let found: Diagnostic[];
    try {
      found = checkBudgets(result, config, registry);
    } catch (error) {
      found = [diagnose(error, '[budget]')];
    }
    // A new list, since the builder keeps its own for the next build that has nothing to do.
    result.diagnostics = [...result.diagnostics, ...found];
    result.ok &&= found.every(({ severity }) => severity !== 'error');
  };
  return {
    ...options,
    onEvent(event) {
      if (event.kind === 'published' && event.result.failed === 0) enforce(event.result);
      options.onEvent?.(event);
    },
  };
}
