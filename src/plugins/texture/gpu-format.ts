import { KilnError } from '../../base/errors.ts';
import { type AlphaKind, usesChannel } from '../../media/gpu/channels.ts';
import type { GpuFormat } from '../../media/gpu/formats.ts';
import type { GpuTexture } from './gpu.ts';
import type { Compression, GpuSettings } from './gpu-settings.ts';

/** The format that a compression means for this texture. Alpha is never dropped. */
export function chooseFormat(
  compression: Compression | 'none',
  { layers, role }: GpuTexture,
  alpha: AlphaKind,
  settings: GpuSettings,
  warn: (message: string) => void,
): GpuFormat {
  switch (compression) {
    case 'none':
      return 'rgba8';
    case 'basisu':
      return settings.basisu_format;
    case 'astc':
      return `astc-${settings.astc_block_size}`;
    case 'bc1':
      if (alpha !== 'blended') return alpha === 'cutout' ? 'bc1a' : 'bc1';
      warn('bc1 cannot hold partly transparent pixels, so this was written as bc3; set compression = "bc3" or "bc7"');
      return 'bc3';
    case 'etc1':
      if (alpha === 'opaque') return 'etc1';
      warn('etc1 cannot hold alpha, so this was written as etc2; set compression = "etc2"');
      return 'etc2';
    case 'etc2':
      return alpha === 'opaque' ? 'etc1' : 'etc2';
    case 'bc4':
    case 'bc5': {
      if (alpha !== 'opaque') {
        throw new KilnError(`${compression} cannot hold this image's alpha; set compression = "bc7" or "bc3"`);
      }
      const uses = (channel: number) => layers.some(([image]) => usesChannel(image, channel));
      if (compression === 'bc4' && (uses(1) || uses(2))) warn('bc4 keeps only red, but this image is not grey');
      if (compression === 'bc5' && role !== 'normal' && uses(2)) {
        warn('bc5 keeps only red and green, but this image has blue; set role = "normal" if it is a normal map');
      }
      return compression;
    }
    default:
      return compression;
  }
}
