import { readFileSync } from 'node:fs';
import { packageFile } from '../../base/package-file.ts';

/** A new instance of the module that the build compiles from assembly/NAME.ts. `Exports` lists its functions. */
export function loadKernel<Exports>(name: string): Exports & { memory: WebAssembly.Memory } {
  const module = new WebAssembly.Module(readFileSync(packageFile(`dist/${name}.wasm`)));
  return new WebAssembly.Instance(module).exports as Exports & { memory: WebAssembly.Memory };
}
