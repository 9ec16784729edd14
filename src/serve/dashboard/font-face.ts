import { request } from './requests.ts';

let faces = 0;

/** Adds a font file to the page, and returns its family name. */
export async function loadFace(url: string): Promise<string> {
  const face = new FontFace(`kiln-face-${faces++}`, await (await request(url)).arrayBuffer());
  document.fonts.add(await face.load());
  return face.family;
}
