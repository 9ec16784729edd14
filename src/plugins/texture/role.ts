import { type Image, isOpaque } from '../../media/image/image.ts';
import type { Role } from '../../media/image/light.ts';
import { looksLikeNormals } from '../../media/image/traits.ts';
import type { TextureSettings } from './settings.ts';

const NORMAL_WORDS = /_(n|nor|norm|nrm|normal|normals|normalmap)_/;
const DATA_WORDS =
  /_(ao|occlusion|rough|roughness|metallic|metalness|orm|arm|mr|gloss|glossiness|height|heightmap|disp|displacement|bump|thickness|mask|lut|sdf|msdf)_/;
const COLOR_WORDS = /_(albedo|basecolor|color|colour|col|diff|diffuse|emissive)_/;

/** The role that a file's name suggests. */
export function roleHint(stem: string): Role {
  const words = `_${stem.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase()}_`.replace(/[^a-z]+/g, '_');
  if (NORMAL_WORDS.test(words)) return 'normal';
  return DATA_WORDS.test(words) && !COLOR_WORDS.test(words) ? 'data' : 'color';
}

export function statedRole({ role, normal_map }: TextureSettings): Role | undefined {
  if (normal_map) return 'normal';
  if (normal_map === false && role === 'normal') return 'data';
  return role === 'auto' ? undefined : role;
}

/** A name alone is not believed: `button_normal` and `robot_arm` are sprites. */
export function roleOf(image: Image, hint: Role, settings: TextureSettings): Role {
  const stated = statedRole(settings);
  if (stated) return stated;
  if (hint === 'normal') return settings.normal_map !== false && looksLikeNormals(image) ? 'normal' : 'color';
  return hint === 'data' && isOpaque(image) ? 'data' : 'color';
}
