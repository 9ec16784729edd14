import { flatGroup } from '../corners.ts';
import { Mode } from '../gltf/schema.ts';
import { GrowingArray } from '../growing-array.ts';
import { Scanner } from './scanner.ts';

/** The faces, lines or points that share an object, a group and a material. */
export interface ObjPart {
  object?: string;
  group?: string;
  material?: string;
  mode: number;
  /** Each element's first corner, and the one after its last. */
  ranges: GrowingArray<Uint32Array>;
}

export interface Obj {
  positions: Float32Array;
  /** For each position, if any has one. */
  colors?: Float32Array;
  /** These two start with a placeholder, so index 0 stands for a corner that has none. */
  uvs: Float32Array;
  normals: Float32Array;
  corners: Record<'points' | 'uvs' | 'normals' | 'groups', Uint32Array>;
  parts: ObjPart[];
  hasCurves: boolean;
}

const MODES = new Map<string, number>([
  ['f', Mode.triangles],
  ['l', Mode.lines],
  ['p', Mode.points],
]);

/** What each `mtllib` statement says, and the materials that are used. This reads no geometry. */
export function findObjMaterials(bytes: Uint8Array): { libraries: string[]; used: Set<string> } {
  const scanner = new Scanner(bytes);
  const libraries = new Set<string>();
  const used = new Set<string>();
  for (let keyword = scanner.keyword(); keyword !== undefined; scanner.skipRest(), keyword = scanner.keyword()) {
    if (keyword === 'mtllib') libraries.add(scanner.text());
    if (keyword === 'usemtl') used.add(scanner.text());
  }
  return { libraries: [...libraries].filter(Boolean), used };
}

export function parseObj(bytes: Uint8Array): Obj {
  const scanner = new Scanner(bytes);
  const [positions, colors, uvs, normals] = [0, 1, 2, 3].map(() => new GrowingArray(Float32Array));
  const [points, cornerUvs, cornerNormals, groups] = [0, 1, 2, 3].map(() => new GrowingArray(Uint32Array));
  for (const value of [0, 0]) uvs.push(value);
  for (const value of [0, 0, 1]) normals.push(value);
  const parts = new Map<string, ObjPart>();
  const state: Pick<ObjPart, 'object' | 'group' | 'material'> = {};
  let part: ObjPart | undefined;
  let smoothing = 0;
  let hasCurves = false;

  /** OBJ counts from 1, or backwards from the latest. */
  const index = (count: number, what: string) => {
    const written = scanner.number();
    // A file whose normals or texture coordinates were all stripped still has their numbers in its faces.
    if (count === 0 && what !== 'vertex') return 0;
    const number = written < 0 ? count + 1 + written : written;
    if (!(number >= 1 && number <= count && Number.isInteger(number))) {
      scanner.fail(`there is no ${what} ${written}; only ${count} come before this line`);
    }
    return number;
  };
  const readPosition = () => {
    for (let axis = 0; axis < 3; axis++) positions.push(scanner.number());
    if (!scanner.more()) return;
    const red = scanner.number();
    // A fourth number alone is a curve's weight.
    if (!scanner.more()) return;
    while (colors.length < positions.length - 3) colors.push(Number.NaN);
    colors.push(red);
    colors.push(scanner.number());
    colors.push(scanner.number());
  };
  const readElement = (mode: number) => {
    if (part?.mode !== mode) {
      const key = JSON.stringify([state.object, state.group, state.material, mode]);
      part = parts.get(key) ?? { ...state, mode, ranges: new GrowingArray(Uint32Array) };
      parts.set(key, part);
    }
    const start = points.length;
    while (scanner.more()) {
      points.push(index(positions.length / 3, 'vertex') - 1);
      cornerUvs.push(scanner.afterSlash() ? index(uvs.length / 2 - 1, 'texture coordinate') : 0);
      cornerNormals.push(scanner.afterSlash() ? index(normals.length / 3 - 1, 'normal') : 0);
      groups.push(smoothing || flatGroup(start));
    }
    if (mode === Mode.triangles && points.length - start < 3) scanner.fail('a face has fewer than three corners');
    part.ranges.push(start);
    part.ranges.push(points.length);
  };

  for (let keyword = scanner.keyword(); keyword !== undefined; scanner.skipRest(), keyword = scanner.keyword()) {
    if (keyword === 'v') readPosition();
    else if (keyword === 'vn') for (let axis = 0; axis < 3; axis++) normals.push(scanner.number());
    else if (keyword === 'vt') {
      uvs.push(scanner.number());
      uvs.push(1 - (scanner.more() ? scanner.number() : 0));
    } else if (MODES.has(keyword)) readElement(MODES.get(keyword) as number);
    else if (keyword === 's') smoothing = Number.parseInt(scanner.text().replace(/^on$/, '1'), 10) || 0;
    else if (keyword === 'curv' || keyword === 'surf') hasCurves = true;
    else {
      if (keyword === 'o') Object.assign(state, { object: scanner.text(), group: undefined });
      if (keyword === 'g') state.group = scanner.text() || undefined;
      if (keyword === 'usemtl') state.material = scanner.text() || undefined;
      part = undefined;
    }
  }
  while (colors.length > 0 && colors.length < positions.length) colors.push(Number.NaN);
  return {
    positions: positions.finish(),
    colors: colors.length > 0 ? colors.finish() : undefined,
    uvs: uvs.finish(),
    normals: normals.finish(),
    corners: {
      points: points.finish(),
      uvs: cornerUvs.finish(),
      normals: cornerNormals.finish(),
      groups: groups.finish(),
    },
    parts: [...parts.values()],
    hasCurves,
  };
}
