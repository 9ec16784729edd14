import { quantizeClips } from '../../media/mesh/animation/quantize-clips.ts';
import { writeGlb } from '../../media/mesh/gltf/write.ts';
import type { Model } from '../../media/mesh/model.ts';
import { isOn, type MeshSettings } from './settings.ts';

/** Draco does its own rounding. */
export function quantizes(settings: MeshSettings): boolean {
  return settings.compression !== 'draco' && isOn(settings.quantize, settings);
}

/** A finished model as a GLB, compressed as the settings say. */
export function encodeModel(model: Model, settings: MeshSettings): Promise<Uint8Array> {
  const { compression: method, position_bits: position, normal_bits: normal, uv_bits: uv } = settings;
  const compression = method === 'draco' ? { method, bits: { position, normal, uv } } : { method };
  return writeGlb(quantizes(settings) ? quantizeClips(model) : model, compression);
}
