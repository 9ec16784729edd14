import type { Engine } from './engine.ts';

const ENGINES = {
  standard: async () => (await import('./standard/engine.ts')).standard,
} satisfies Record<string, () => Promise<Engine>>;

export function loadEngine(name: string): Promise<Engine> {
  return ENGINES[name as keyof typeof ENGINES]();
}

/** Without a `kiln.toml`, one of these is read in its place and selects its engine. */
export const PROJECT_FILES: [pattern: RegExp, engine: string][] = [
  [/^pipeline\.toml$/, 'forge'],
  [/^fbproject\.toml$/, 'freebody'],
  [/\.octp$/i, 'polyphase'],
];
