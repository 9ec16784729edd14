import { KilnError } from '../base/errors.ts';
import type { Manifest } from '../plugin/manifest.ts';

/**
 * Which assets refer to which.
 *
 * @example
 * DependencyGraph.fromManifest(result.manifest).dependentsOf('wood.png', { transitive: true });
 */
export class DependencyGraph {
  readonly #dependencies = new Map<string, Set<string>>();
  readonly #dependents = new Map<string, Set<string>>();

  static fromManifest({ assets }: Manifest): DependencyGraph {
    const graph = new DependencyGraph();
    for (const [key, { dependencies }] of Object.entries(assets)) graph.add(key, dependencies);
    return graph;
  }

  add(key: string, dependencies: string[] = []): void {
    for (const node of [key, ...dependencies]) {
      for (const edges of [this.#dependencies, this.#dependents]) if (!edges.has(node)) edges.set(node, new Set());
    }
    for (const dependency of dependencies) {
      this.#dependencies.get(key)?.add(dependency);
      this.#dependents.get(dependency)?.add(key);
    }
  }

  dependenciesOf(key: string, { transitive = false } = {}): string[] {
    return reach(this.#dependencies, key, transitive);
  }

  dependentsOf(key: string, { transitive = false } = {}): string[] {
    return reach(this.#dependents, key, transitive);
  }

  /** Dependencies first. Throws if there is a cycle, naming it. */
  topologicalOrder(): string[] {
    const order = new Set<string>();
    const trail: string[] = [];
    const visit = (key: string) => {
      if (order.has(key)) return;
      if (trail.includes(key))
        throw new KilnError(`dependency cycle: ${[...trail.slice(trail.indexOf(key)), key].join(' → ')}`);
      trail.push(key);
      for (const dependency of this.dependenciesOf(key)) visit(dependency);
      trail.pop();
      order.add(key);
    };
    for (const key of [...this.#dependencies.keys()].sort()) visit(key);
    return [...order];
  }
}

function reach(edges: Map<string, Set<string>>, key: string, transitive: boolean): string[] {
  const found = new Set(edges.get(key));
  if (transitive) for (const node of found) for (const next of edges.get(node) ?? []) found.add(next);
  return [...found].sort();
}
