import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { open } from '../../../dist/runtime/index.js';
import { sha256 } from '../../../src/base/hash.ts';
import { applyPatch, diffPacks, extractPack, packFolder, withPack, writePack } from '../../../src/pack/index.ts';
import { inputsOf, noise, prose } from '../../support/packs.js';
import { createProject, listFiles, REPOSITORY, temporaryFolder } from '../../support/project.js';
import { findTool, runTool, SYSTEM_PYTHON, shared } from '../../support/system.js';

const readWithPython = (file) =>
  JSON.parse(runTool(SYSTEM_PYTHON, [join(REPOSITORY, 'test/system/pack/read_pack.py'), file]));
const hashesIn = (folder) =>
  Object.fromEntries(listFiles(folder).map((path) => [path, sha256(readFileSync(join(folder, path)))]));

test.each(['kpak', 'forgepak', 'pak', 'zip'])('Python reads our .%s', async (extension) => {
  const project = createProject({
    'in/big.txt': prose(9e6),
    'in/é 漢/a.png': noise(999),
    'in/same.png': noise(999),
    'in/empty': '',
  });
  await packFolder(project.path('in'), project.path(`a.${extension}`));
  expect(readWithPython(project.path(`a.${extension}`))).toEqual(hashesIn(project.path('in')));
});

test("Forge's own bundle is read, and ours of its output folder holds the same files", async () => {
  const folder = temporaryFolder();
  const sample = shared('reference/forge/sample.forgepak');
  await extractPack(sample, join(folder, 'out'));
  expect(hashesIn(join(folder, 'out'))).toEqual(readWithPython(sample));
  await packFolder(shared('reference/forge/assets/processed'), join(folder, 'ours.forgepak'));
  expect(readWithPython(join(folder, 'ours.forgepak'))).toMatchObject(readWithPython(sample));
});

test("the runtime's zstd decoder agrees with libzstd on real meshes, at low and high levels", async () => {
  const [file, source] = [join(temporaryFolder(), 'a.kpak'), shared('reference/forge/assets/processed')];
  for (const level of [1, 22]) {
    await packFolder(source, file, { level });
    const assets = await open(file);
    for (const [path, hash] of Object.entries(hashesIn(source))) expect(sha256(await assets.bytes(path))).toBe(hash);
    assets.close();
  }
});

test('unzip restores executables, and zipalign accepts the alignment', async () => {
  const folder = temporaryFolder();
  const inputs = [...inputsOf({ 'a.png': 'x', 'bb.png': 'yy' }), { path: 'run', bytes: prose(500), executable: true }];
  await writePack(join(folder, 'a.zip'), inputs, { align: 4 });
  runTool(findTool('unzip'), ['-q', 'a.zip'], { cwd: folder });
  expect(['run', 'a.png'].map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([0o755, 0o644]);
  runTool(findTool('zipalign'), ['-c', '4', 'a.zip'], { cwd: folder });
});

test('a .zip of more than 65,535 entries is sound', async () => {
  const file = join(temporaryFolder(), 'a.zip');
  await writePack(
    file,
    Array.from({ length: 66_000 }, (_, n) => ({ path: `${n}`, bytes: Buffer.of(n) })),
    { level: 0 },
  );
  expect(Object.keys(readWithPython(file))).toHaveLength(66_000);
  expect(await withPack(file, (pack) => pack.read('65999'))).toEqual(Buffer.of(65_999));
});

test("Info-ZIP's archives are extracted and patched exactly", async () => {
  const project = createProject({ 'in/a/text.txt': prose(200_000), 'in/b.bin': noise(5000) });
  const [old, next, patch, result] = ['old.zip', 'new.zip', 'patch', 'result.zip'].map(project.path);
  runTool(findTool('zip'), ['-qr', old, '.'], { cwd: project.path('in') });
  project.write({ 'in/a/text.txt': prose(210_000) });
  runTool(findTool('zip'), ['-qr', next, '.'], { cwd: project.path('in') });
  await diffPacks(old, next, patch);
  await applyPatch(old, patch, result);
  expect(readFileSync(result).equals(readFileSync(next))).toBe(true);
  await extractPack(result, project.path('out'));
  expect(hashesIn(project.path('out'))).toEqual(hashesIn(project.path('in')));
});
