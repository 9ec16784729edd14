import { readFileSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { writePack } from '../../dist/index.js';
import { CLI, duration, filesIn, scratch, shared, timeProcess } from '../harness.js';

/** For each tool, the commands that make `patch` from the two packs, and `result` from the old pack and `patch`. */
const KILN = [
  [process.execPath, CLI, 'diff', 'old.kpak', 'new.kpak', '-o', 'patch'],
  [process.execPath, CLI, 'patch', 'old.kpak', 'patch', '-o', 'result'],
];
const PEERS = {
  'zstd --patch-from': [
    ['zstd', '-qf', '--patch-from=old.kpak', 'new.kpak', '-o', 'patch'],
    ['zstd', '-qfd', '--long=31', '--patch-from=old.kpak', 'patch', '-o', 'result'],
  ],
  xdelta3: [
    ['xdelta3', '-fe', '-s', 'old.kpak', 'new.kpak', 'patch'],
    ['xdelta3', '-fd', '-s', 'old.kpak', 'patch', 'result'],
  ],
};

/** Overwrites 200 bytes in one place and inserts 200 in another. */
function edit(bytes) {
  const third = Math.floor(bytes.length / 3);
  const fresh = Buffer.from(bytes.subarray(2 * third, 2 * third + 200)).reverse();
  return Buffer.concat([
    bytes.subarray(0, third),
    fresh,
    bytes.subarray(third + 200, 2 * third),
    fresh,
    bytes.subarray(2 * third),
  ]);
}

export default async function* patches() {
  const [cwd, game] = [scratch('patches'), shared('corpus/game3d')];
  const inputs = filesIn(game).map((file) => ({ path: relative(game, file), file }));
  const models = inputs
    .filter(({ path }) => /\.(glb|bin)$/.test(path))
    .sort((a, b) => statSync(b.file).size - statSync(a.file).size);
  const edited = new Set(models.slice(0, 3));
  await writePack(join(cwd, 'old.kpak'), inputs);
  await writePack(
    join(cwd, 'new.kpak'),
    inputs.map((input) => (edited.has(input) ? { path: input.path, bytes: edit(readFileSync(input.file)) } : input)),
  );

  function measure(commands) {
    const [make, apply] = commands.map((command) => timeProcess(command, { cwd }));
    if (!readFileSync(join(cwd, 'result')).equals(readFileSync(join(cwd, 'new.kpak'))))
      throw new Error(`${commands[1]} is not exact`);
    const { size } = statSync(join(cwd, 'patch'));
    return {
      size,
      text: `${(size / 1000).toFixed(1)} kB, made in ${duration(make.seconds)}, applied in ${duration(apply.seconds)}`,
    };
  }
  const kiln = measure(KILN);
  for (const [name, commands] of Object.entries(PEERS)) {
    const peer = measure(commands);
    yield {
      work: 'Patch the game3d pack after small edits to its three largest models',
      kiln: kiln.text,
      peer: `${name} ${peer.text}`,
      result: `${(peer.size / kiln.size).toFixed(1)}× smaller`,
    };
  }
}
