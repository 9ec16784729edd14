// Readers for Forge's formats, which share no code with the writers, and projects in Forge's layout.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect } from 'vitest';
import { createProject, listFiles, REPOSITORY } from './project.js';

/** `sources` go under assets/raw. Without `config` there is no pipeline.toml. */
export function forgeProject(config, sources = {}) {
  const project = createProject(config === undefined ? {} : { 'pipeline.toml': config });
  for (const [path, data] of Object.entries(sources)) project.write({ [`assets/raw/${path}`]: data });
  const program = join(REPOSITORY, 'dist/forge-pipeline.js');
  const output = (path) => project.read(`assets/processed/${path}`);
  return {
    ...project,
    output,
    json: (path) => JSON.parse(output(path)),
    outputs: () => listFiles(project.path('assets/processed')).filter((path) => path !== 'kiln-manifest.json'),
    forge: (...args) => spawnSync(process.execPath, [program, ...args], { cwd: project.root, encoding: 'utf8' }),
  };
}

const times = (count, read) => Array.from({ length: count }, read);

function parse(bytes, magic, readBody) {
  expect(bytes.toString('latin1', 0, 4)).toBe(magic);
  let at = 4;
  const take = (size) => {
    at += size;
    return at - size;
  };
  const read = {
    u16: () => bytes.readUInt16LE(take(2)),
    int: () => bytes.readInt32LE(take(4)),
    float: () => bytes.readFloatLE(take(4)),
    ints: (count) => times(count, read.int),
    floats: (count) => times(count, read.float),
    bytes: (count) => bytes.subarray(take(count), at),
    name: () => read.bytes(64).toString().split('\0')[0],
  };
  const result = { version: read.int(), ...readBody(read) };
  expect(at).toBe(bytes.length);
  return result;
}

export const readFmesh = (bytes) =>
  parse(bytes, 'FMSH', (read) => {
    const [count, stride, lodCount, flags, submeshCount] = read.ints(6);
    const table = times(lodCount, () => ({ error: read.float(), records: times(submeshCount, () => read.ints(3)) }));
    const vertices = times(count, () => ({
      position: read.floats(3),
      normal: read.floats(3),
      uv: read.floats(2),
      ...(flags & 1 && { tangent: read.floats(4) }),
      ...(flags & 2 && { joints: times(4, read.u16), weights: read.floats(4) }),
    }));
    const indices = read.ints(table.flatMap(({ records }) => records).reduce((sum, [length]) => sum + length, 0));
    const lods = table.map(({ error, records }) => ({
      error,
      submeshes: records.map(([length, offset, material]) => ({
        material,
        corners: indices.slice(offset / 4, offset / 4 + length).map((index) => vertices[index]),
      })),
    }));
    const [targetCount, morphed] = flags & 4 ? read.ints(2) : [0, 0];
    const targets = times(targetCount, () => ({ name: read.name(), weight: read.float() }));
    for (const { name } of targets) {
      for (const key of ['position', 'normal', 'tangent'].filter((_, bit) => morphed & (1 << bit))) {
        for (const vertex of vertices) vertex[name] = { ...vertex[name], [key]: read.floats(3) };
      }
    }
    return { stride, flags, vertices, lods, targets };
  });

export const readFanim = (bytes) =>
  parse(bytes, 'FANM', (read) => ({
    clips: times(read.int(), () => {
      const [name, duration, samplerCount, channelCount] = [read.name(), read.float(), ...read.ints(2)];
      const samplers = times(samplerCount, () => {
        const [keys, width, stepped] = read.ints(3);
        return { stepped, times: read.floats(keys), values: times(keys, () => read.floats(width)) };
      });
      const channels = times(channelCount, () => ({ node: read.int(), path: read.int(), ...samplers[read.int()] }));
      return { name, duration, channels };
    }),
  }));

export const readFscene = (bytes) =>
  parse(bytes, 'FSCN', (read) => {
    const [nodeCount, meshCount, rootCount] = read.ints(4);
    const roots = read.ints(rootCount);
    const meshes = times(meshCount, () => read.ints(2));
    const records = times(nodeCount, () => [read.name(), ...read.ints(6), read.floats(10), read.floats(16)]);
    const all = read.ints(records.reduce((sum, record) => sum + record[5], 0));
    const nodes = records.map(([name, parent, mesh, skin, first, count, hasTrs, trs, matrix]) => {
      return { name, parent, mesh, skin, children: all.slice(first, first + count), hasTrs, trs, matrix };
    });
    return { roots, meshes, nodes };
  });

export const readFskin = (bytes) =>
  parse(bytes, 'FSKN', (read) => ({
    skins: times(read.int(), () => {
      const [name, count, skeleton] = [read.name(), ...read.ints(2)];
      return { name, skeleton, joints: read.ints(count), inverseBinds: read.floats(16 * count) };
    }),
  }));

export const readFtex = (bytes) =>
  parse(bytes, 'FTEX', (read) => {
    const [format, width, height, count] = read.ints(6);
    const levels = times(count, () => read.ints(4)).map(([offset, size, ...sides]) => {
      const data = read.bytes(size);
      expect(data.byteOffset - bytes.byteOffset).toBe(offset);
      return { sides, data };
    });
    return { format, width, height, levels };
  });
