import { KilnError } from '../../base/errors.ts';
import { splitPath } from '../../base/paths.ts';
import { compareText } from '../../base/text.ts';

/** In the order that GPUs store them: +X, -X, +Y, -Y, +Z, -Z. */
const FACE_NAMES = [
  ['px', 'posx', 'right'],
  ['nx', 'negx', 'left'],
  ['py', 'posy', 'top', 'up'],
  ['ny', 'negy', 'bottom', 'down'],
  ['pz', 'posz', 'front'],
  ['nz', 'negz', 'back'],
];

/** The face that a name's last word stands for, as in `sky_posx` and `skyLeft`, or -1. */
function faceOf(path: string): number {
  const words = splitPath(path)
    .stem.replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .split(/[^a-z]+/);
  const endings = [words.slice(-1).join(''), words.slice(-2).join('')];
  return FACE_NAMES.findIndex((names) => endings.some((ending) => names.includes(ending)));
}

export function orderFaces(paths: string[]): string[] {
  const nameOf = (path: string) => splitPath(path).name;
  const stray = paths.find((path) => faceOf(path) < 0);
  if (stray)
    throw new KilnError(`"${nameOf(stray)}" names no face of a cube map; end its name in px, nx, py, ny, pz or nz`);
  return FACE_NAMES.map((names, face) => {
    const found = paths.filter((path) => faceOf(path) === face);
    if (found.length === 0)
      throw new KilnError(`the cube map lacks a face: no image's name ends in ${names.join(' or ')}`);
    if (found.length > 1) throw new KilnError(`${found.map(nameOf).join(' and ')} are the same face of the cube map`);
    return found[0];
  });
}

/** By name, with numbers by their value: `tile2` comes before `tile10`. */
export function orderLayers(paths: string[]): string[] {
  const keyOf = (path: string) =>
    splitPath(path)
      .stem.toLowerCase()
      .replace(/\d+/g, (digits) => digits.padStart(20, '0'));
  return paths.toSorted((a, b) => compareText(keyOf(a), keyOf(b)) || compareText(a, b));
}
