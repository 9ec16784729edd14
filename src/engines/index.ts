import type { Engine } from './engine.ts';

/** Each engine is the export of its own name in NAME/engine.ts. */
export async function loadEngine(name: string): Promise<Engine> {
  return (await import(`./${name}/engine.ts`))[name];
}

/** Without a `kiln.toml`, one of these is read in its place and selects its engine. */
export const PROJECT_FILES: [pattern: RegExp, engine: string][] = [
  [/^pipeline\.toml$/, 'forge'],
  [/^fbproject\.toml$/, 'freebody'],
  [/\.octp$/i, 'polyphase'],
];
