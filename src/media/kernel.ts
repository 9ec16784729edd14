import { readFileSync } from 'node:fs';
import { packageFile } from '../base/package-file.ts';

const PAGE_SIZE = 65_536;

export interface KernelMemory {
  memory: WebAssembly.Memory;
}

/** The exports of the kernel that was compiled from `assembly/NAME.ts`. */
export function loadKernel<Exports>(name: string): Exports & KernelMemory {
  const module = new WebAssembly.Module(readFileSync(packageFile(`dist/${name}.wasm`)));
  return new WebAssembly.Instance(module).exports as Exports & KernelMemory;
}

/** A kernel's memory, grown to hold at least `size` bytes. Growing it detaches the views made before. */
export function reserveMemory({ memory }: KernelMemory, size: number): ArrayBuffer {
  const lacking = size - memory.buffer.byteLength;
  if (lacking > 0) memory.grow(Math.ceil(lacking / PAGE_SIZE));
  return memory.buffer;
}
