import { Quaternion } from 'three';
import { expect, test } from 'vitest';
import { reduceKeys } from '../../../src/media/mesh/animation/reduce-keys.ts';
import { resampleToLinear } from '../../../src/media/mesh/animation/resample.ts';
import {
  distanceBetween,
  jsonOfGlb,
  loadScene,
  makeGltf,
  posedCorners,
  validationErrors,
} from '../../support/model.js';
import { createProject } from '../../support/project.js';
import { riggedGltf } from './fixtures.js';

const MOMENTS = Array.from({ length: 401 }, (_, i) => i / 400);

/** A linear track's value, blended by three.js for rotations. */
function valueAt({ times, values, width, path }, time) {
  const key = Math.min(
    times.length - 2,
    times.findLastIndex((start) => start <= time),
  );
  const fraction = (time - times[key]) / (times[key + 1] - times[key]);
  const [from, to] = [key, key + 1].map((each) => [...values.subarray(each * width, (each + 1) * width)]);
  if (path === 'rotation') return new Quaternion(...from).slerp(new Quaternion(...to), fraction).normalize();
  return from[0] + (to[0] - from[0]) * fraction;
}

test('two models in a folder each keep their clip "Idle" when clips are split', async () => {
  const project = createProject({
    'kiln.toml': '[animation]\nsplit = true\n[mesh]\ncompression = "meshopt"\n',
    'assets/cat.gltf': riggedGltf(['Idle', 'idle', 'Rig|Run: fast?']),
    'assets/dog.gltf': riggedGltf(['Idle']),
  });
  project.build();
  const { files, meta } = project.manifest().assets['cat.gltf'];
  expect(files).toEqual(['cat.glb', 'cat.Idle.glb', 'cat.idle_2.glb', 'cat.Rig_Run_fast.glb']);
  expect(meta.clips[2]).toEqual({ name: 'Rig|Run: fast?', duration: 1, channels: 2, file: 'cat.Rig_Run_fast.glb' });
  expect(jsonOfGlb(project.output('dog.Idle.glb')).animations[0].name).toBe('Idle');
  expect(jsonOfGlb(project.output('dog.glb')).animations).toBeUndefined();
  expect(await validationErrors(project.path('build/assets/dog.Idle.glb'))).toEqual([]);

  const paths = ['assets/cat.gltf', 'build/assets/cat.glb', 'build/assets/cat.idle_2.glb'];
  const [source, model, clip] = await Promise.all(paths.map((path) => loadScene(project.path(path))));
  const expected = posedCorners(source.scene, source.animations[1], 0.4);
  expect(distanceBetween(posedCorners(model.scene, clip.animations[0], 0.4), expected)).toBeLessThan(0.003);
});

test('a still track is dropped only if no clip moves its property', () => {
  const { text } = makeGltf((add) => {
    const input = add('SCALAR', [0, 1, 2]);
    const clip = (x) => ({
      samplers: [[0, 0, 0, x, 0, 0, 0, 0, 0], Array(9).fill(1)].map((values) => ({
        input,
        output: add('VEC3', values),
      })),
      channels: ['translation', 'scale'].map((path, sampler) => ({ sampler, target: { node: 0, path } })),
    });
    return { nodes: [{}], animations: [clip(0), clip(5)] };
  });
  const project = createProject({ 'kiln.toml': '[animation]\nreduce_keys = true\n', 'assets/a.gltf': text });
  project.build();
  const { animations, accessors } = jsonOfGlb(project.output('a.glb'));
  expect(animations.map(({ channels }) => channels.map(({ target }) => target.path))).toEqual([
    ['translation'],
    ['translation'],
  ]);
  expect(animations.map(({ samplers }) => accessors[samplers[0].input])).toMatchObject([
    { count: 2, max: [2] },
    { count: 3 },
  ]);
});

test('reduced keys stay within the error', () => {
  const times = Float32Array.from(MOMENTS);
  const wave = { path: 'weights', interpolation: 'LINEAR', width: 1, times, values: times.map((t) => Math.sin(t * 7)) };
  const fewer = reduceKeys(wave, 0.001);
  expect(fewer.times.length).toBeLessThan(100);
  for (const time of MOMENTS) expect(Math.abs(valueAt(fewer, time) - valueAt(wave, time))).toBeLessThan(0.00101);

  const values = Float32Array.from(MOMENTS.flatMap((t) => [Math.sin(t * t * 6), 0, 0, Math.cos(t * t * 6)]));
  const spin = { path: 'rotation', interpolation: 'LINEAR', width: 4, times, values };
  const coarser = reduceKeys(spin, 0.01);
  expect(coarser.times.length).toBeLessThan(40);
  for (const time of MOMENTS) expect(valueAt(coarser, time).angleTo(valueAt(spin, time))).toBeLessThan(0.0101);
});

test('held keys lose only their repeats', () => {
  const track = { path: 'weights', interpolation: 'STEP', width: 1, times: Float32Array.of(0, 1, 2, 3, 4) };
  expect([...reduceKeys({ ...track, values: Float32Array.of(0, 0, 1, 2, 2) }, 0).times]).toEqual([0, 2, 3, 4]);
});

test('a cubic spline is resampled to linear keys within the error', () => {
  // These tangents make the curve 2t^3 - 6t^2 + 5t.
  const values = Float32Array.of(0, 0, 5, -1, 1, 0);
  const cubic = { path: 'weights', interpolation: 'CUBICSPLINE', width: 1, times: Float32Array.of(0, 1), values };
  const linear = resampleToLinear(cubic, 0.001);
  expect(linear.interpolation).toBe('LINEAR');
  expect(linear.times.length).toBeLessThan(70);
  for (const t of MOMENTS) expect(Math.abs(valueAt(linear, t) - (2 * t ** 3 - 6 * t ** 2 + 5 * t))).toBeLessThan(0.001);
});
