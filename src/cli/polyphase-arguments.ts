import { UsageError } from '../base/errors.ts';
import { didYouMean } from '../base/text.ts';

const PLATFORMS = ['Windows', 'Linux', 'Android', 'GameCube', 'Wii', '3DS'];
const FLAGS = ['-headless', '-project', '-build', '-packageForSteam'];

/**
 * Rewrites the command line of Polyphase's editor as Kiln's. Any other is returned as it is.
 *
 * @example
 * translatePolyphaseArguments(['-headless', '-project', 'Game.octp', '-build', 'Wii', 'embedded']);
 * // ['package', '--target', 'wii', '--headless', '--config', 'Game.octp', '--embedded']
 */
export function translatePolyphaseArguments(args: string[]): string[] {
  if (!args.some((word) => FLAGS.includes(word))) return args;
  const left = [...args];
  const valueAfter = (flag: string) => {
    const value = left.shift();
    if (value === undefined || value.startsWith('-')) throw new UsageError(`${flag} needs a value`);
    return value;
  };
  const options: string[] = [];
  let platform: string | undefined;
  let [embedded, steam] = [false, false];
  for (let word = left.shift(); word !== undefined; word = left.shift()) {
    if (word === '-headless') options.push('--headless');
    else if (word === '-packageForSteam') steam = true;
    else if (word === '-project') options.push('--config', valueAfter(word));
    else if (word === '-build') platform = valueAfter(word);
    else if (word === 'embedded') embedded = true;
    else options.push(word);
  }
  const target = platform?.toLowerCase().replace(/^n3ds$/, '3ds');
  if (!target || !PLATFORMS.some((name) => name.toLowerCase() === target)) {
    throw new UsageError(`-build takes one of ${PLATFORMS.join(', ')}${didYouMean(platform ?? '', PLATFORMS, 2)}`);
  }
  // As in the editor, the word alone decides embedding, whatever a build profile says; and Steam is for Windows.
  const chosen = steam && target === 'windows' ? 'steam' : target;
  return ['package', '--target', chosen, ...options, embedded ? '--embedded' : '--no-embedded'];
}
