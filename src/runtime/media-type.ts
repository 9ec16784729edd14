const MEDIA_TYPES: [RegExp, string][] = [
  [/\.jpe?g$/i, 'image/jpeg'],
  [/\.svg$/i, 'image/svg+xml'],
  [/\.(png|webp|avif|gif|bmp|ktx2)$/i, 'image/'],
  [/\.mp3$/i, 'audio/mpeg'],
  [/\.(ogg|opus)$/i, 'audio/ogg'],
  [/\.(wav|flac)$/i, 'audio/'],
  [/\.(mp4|webm)$/i, 'video/'],
  [/\.(json|wasm)$/i, 'application/'],
  [/\.m?js$/i, 'text/javascript'],
  [/\.(css|html)$/i, 'text/'],
];

/** A type that ends in `/` takes the extension as its subtype. */
export function mediaType(path: string): string {
  const type = MEDIA_TYPES.find(([pattern]) => pattern.test(path))?.[1] ?? '';
  return type.endsWith('/') ? type + path.slice(path.lastIndexOf('.') + 1) : type;
}
