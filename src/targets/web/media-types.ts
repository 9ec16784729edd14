import { mediaType } from '../../runtime/media-type.ts';

/** Files that code and style sheets may import, to get their URL. */
export const MEDIA_EXTENSIONS = [
  ...['.png', '.jpg', '.jpeg', '.gif', '.webp', '.avif', '.svg', '.ico', '.cur'],
  ...['.ttf', '.otf', '.woff', '.woff2', '.eot'],
  ...['.mp3', '.ogg', '.wav', '.mp4', '.webm', '.glb', '.wasm'],
];

export function mediaTypeOf(path: string): string {
  return mediaType(path) || 'application/octet-stream';
}
