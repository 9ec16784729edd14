import { type ClassicMap, type ClassicMaterial, plainMaterial, roughnessOfShininess } from '../classic-material.ts';
import { Scanner } from './scanner.ts';

const SLOTS = new Map([
  ['map_kd', 'color'],
  ['map_ke', 'emissive'],
  ['norm', 'normal'],
  ['map_kn', 'normal'],
  ['map_d', 'opacity'],
  ['map_bump', 'bump'],
  ['bump', 'bump'],
  ['map_ks', 'specular'],
  ['map_ns', 'shininess'],
  ['map_pr', 'roughness'],
  ['map_pm', 'metallic'],
  ['disp', 'displacement'],
]);

/** `bump` is meant for height maps, but is also the only place that most exporters have for a normal map. */
const NAMED_AS_NORMAL_MAP = /norm|nrm|ddn|[_-]nor[_.-]|[_-]n\./i;
const MAP_OPTION = /^-(?:(o|s|t|mm)((?:\s+[-+.\d]+(?=\s)){1,3})|([a-z]+)\s+(\S+))\s+/i;
/** A `#` with no space after it is part of a name, as in "Material #25". */
const COMMENT = /\s#\s.*/;

export function readMtl(bytes: Uint8Array, file: string): ClassicMaterial[] {
  const scanner = new Scanner(bytes, file);
  const fromBlender = Buffer.from(bytes.subarray(0, 32)).includes('# Blender');
  const materials: ClassicMaterial[] = [];
  let material = plainMaterial('');
  let stated = new Set<string>();
  const color = () => {
    const red = scanner.number();
    return scanner.more() ? [red, scanner.number(), scanner.number()] : [red, red, red];
  };
  for (let keyword = scanner.keyword(); keyword !== undefined; scanner.skipRest(), keyword = scanner.keyword()) {
    const slot = SLOTS.get(keyword);
    stated.add(keyword);
    if (keyword === 'newmtl') {
      material = plainMaterial(scanner.text());
      materials.push(material);
      stated = new Set();
    } else if (slot) {
      const map = readMap(scanner.text());
      const isNormal = slot === 'bump' && (fromBlender || NAMED_AS_NORMAL_MAP.test(map.file));
      if (map.file) material.maps[isNormal ? 'normal' : slot] = map;
    } else if (keyword === 'kd') material.color = color();
    else if (keyword === 'ke') material.emissive = color();
    else if (keyword === 'd') material.opacity = scanner.number();
    // Exporters disagree on which way `Tr` runs, so it only counts where there is no `d`, and never hides a model.
    else if (keyword === 'tr' && !stated.has('d')) material.opacity = 1 - scanner.number() || 1;
    else if (keyword === 'pr') material.roughness = scanner.number();
    else if (keyword === 'pm') material.metallic = scanner.number();
    else if (keyword === 'ns' && !stated.has('pr')) {
      const exponent = scanner.number();
      material.roughness = fromBlender ? 1 - Math.sqrt(exponent / 1000) : roughnessOfShininess(exponent);
    }
  }
  for (const each of materials) {
    // A colour multiplies its map, but some exporters write black for a colour that a map replaces.
    for (const slot of ['color', 'emissive'] as const) {
      if (each.maps[slot] && each[slot].every((value) => value === 0)) each[slot] = [1, 1, 1];
    }
  }
  return materials;
}

/**
 * Finds materials by the names that `usemtl` gives. Of two with one name, the first counts. Where none has the very
 * name, letter case, the form of accents and a comment after it are overlooked.
 */
export function materialFinder(materials: ClassicMaterial[]): (name: string) => ClassicMaterial | undefined {
  const loosely = (name: string) => name.replace(COMMENT, '').trim().normalize().toLowerCase();
  const exact = new Map(materials.toReversed().map((material) => [material.name, material]));
  const loose = new Map(materials.toReversed().map((material) => [loosely(material.name), material]));
  return (name) => exact.get(name) ?? loose.get(loosely(name));
}

/** Options, then a file name that may hold spaces. */
function readMap(statement: string): ClassicMap {
  const map: ClassicMap = { file: statement.replace(COMMENT, '') };
  for (let match = MAP_OPTION.exec(map.file); match; match = MAP_OPTION.exec(map.file)) {
    const [whole, vectorOption, vector, option, value] = match;
    const numbers = vector?.trim().split(/\s+/).map(Number).filter(Number.isFinite);
    if (vectorOption === 'o') map.offset = numbers;
    if (vectorOption === 's') map.scale = numbers;
    if (option === 'clamp') map.clamp = [value === 'on', value === 'on'];
    map.file = map.file.slice(whole.length);
  }
  return { ...map, file: map.file.trim().replace(/^"(.*)"$/, '$1') };
}
