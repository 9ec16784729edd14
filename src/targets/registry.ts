import type { Project } from '../project/project.ts';
import { targets as standardTargets } from './standard.ts';
import type { Target, TargetList } from './target.ts';

type Load = () => Promise<{ targets: TargetList }>;

const consoles: Load = () => import('./consoles/index.ts');

const ENGINE_TARGETS: Record<string, Load | undefined> = {
  freebody: () => import('./freebody/index.ts'),
  polyphase: () => import('./polyphase/index.ts'),
};

function isTarget(extension: unknown): extension is Target {
  return (extension as Partial<Target> | undefined)?.kind === 'target';
}

/** By name. The project's own targets beat its engine's, and those beat the ones that every engine has. */
export async function targetsOf({ config, extensions }: Project): Promise<Map<string, Target>> {
  const lists = await Promise.all([consoles(), ENGINE_TARGETS[config.engine]?.()]);
  const targets = [
    ...standardTargets(config),
    ...lists.flatMap((list) => list?.targets(config) ?? []),
    ...extensions.filter(isTarget),
  ];
  return new Map(targets.map((target) => [target.name, target]));
}
