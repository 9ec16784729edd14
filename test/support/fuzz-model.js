import { expect } from 'vitest';
import { KilnError } from '../../src/base/errors.ts';
import { sceneBounds } from '../../src/media/mesh/bounds.ts';
import { writeGlb } from '../../src/media/mesh/gltf/write.ts';
import { loadModel } from '../../src/plugins/mesh/load.ts';
import { mutate, seeded } from './random.js';

/** Loads damaged copies of a model. Each must be written as a GLB or refused with a `KilnError`, and some of both. */
export async function fuzzModel(extension, bytes, rounds, damage = mutate) {
  const random = seeded(bytes.length);
  const outcomes = new Set();
  for (let round = 0; round < rounds; round++) {
    const damaged = damage(bytes, random);
    const context = {
      memo: (_, create) => create(),
      locate: (path) => path,
      exists: () => true,
      read: async () => damaged,
      warn() {},
    };
    try {
      const model = await loadModel({ path: `model${extension}`, extension, bytes: damaged }, context);
      sceneBounds(model);
      await writeGlb({ ...model, json: { ...model.json, images: undefined } });
      outcomes.add('read');
    } catch (error) {
      if (!(error instanceof KilnError)) throw error;
      // The loader words a reader's slip as a fault of the file, which would hide it from this test.
      if (error.message.includes('malformed')) throw error.cause;
      outcomes.add('refused');
    }
  }
  expect([...outcomes].sort()).toEqual(['read', 'refused']);
}
