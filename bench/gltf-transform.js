// Compresses models with glTF-Transform in one process: node gltf-transform.js OUTPUT_FOLDER MODEL...
import { join } from 'node:path';
import { Logger, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { dedup, meshopt, resample, weld } from '@gltf-transform/functions';
import { MeshoptEncoder } from 'meshoptimizer';

const [output, ...models] = process.argv.slice(2);
await MeshoptEncoder.ready;
const io = new NodeIO()
  .setLogger(new Logger(Logger.Verbosity.ERROR))
  .registerExtensions(ALL_EXTENSIONS)
  .registerDependencies({ 'meshopt.encoder': MeshoptEncoder });
for (const [number, model] of models.entries()) {
  const document = await io.read(model);
  await document.transform(dedup(), weld(), resample(), meshopt({ encoder: MeshoptEncoder }));
  await io.write(join(output, `${number}.glb`), document);
}
