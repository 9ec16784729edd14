import { cpSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { createFreebody, readFbmesh, release } from '../../support/freebody.js';
import { loadScene, posedCorners } from '../../support/model.js';
import { shared } from '../../support/system.js';

/** Sums over all corners, which do not depend on the order of the meshes. */
function moments(corners) {
  const mean = (term) => corners.reduce((sum, corner) => sum + term(corner), 0) / corners.length;
  return [0, 1, 2].flatMap((axis) => [mean((corner) => corner[axis]), Math.sqrt(mean((corner) => corner[axis] ** 2))]);
}

test.each(['characters/knight/Knight.glb', 'characters/Fox/Fox.gltf', 'platformer/character.glb'])(
  'the triangles of %s stand where three.js draws them',
  async (path) => {
    const game = createFreebody();
    const source = shared(`corpus/game3d/${path}`);
    cpSync(dirname(source), game.path(`assets/${dirname(path)}`), { recursive: true });
    const { data, stderr } = release(game);
    const { meshes } = readFbmesh(data[JSON.parse(data['_ENGINE_model_manifest.json'])[path]]);
    const corners = Object.values(meshes).flatMap(({ positions, indices }) =>
      indices.map((index) => positions.slice(index * 3, index * 3 + 3)),
    );
    const expected = posedCorners((await loadScene(source)).scene);
    expect(corners.length).toBe(expected.length);
    expect(moments(corners)).toEqual(moments(expected).map((value) => expect.closeTo(value, 3)));
    expect(stderr).toMatch(/no place for: .*animations/);
  },
);
