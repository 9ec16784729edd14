import { PerspectiveCamera } from 'three';
import { ModelScene } from './model-scene.ts';

const SIZE = 256;

let previous: ModelScene | undefined;

/** A picture of a model, as a data URL. */
export async function drawModel(url: string): Promise<string> {
  const scene = await ModelScene.load(url);
  const camera = new PerspectiveCamera(25);
  scene.floor.visible = false;
  scene.frame(camera);
  const picture = scene.draw(camera, SIZE, SIZE).toDataURL('image/webp', 0.9);
  // Freeing a model frees its shaders, which the next one is likely to share.
  previous?.dispose();
  previous = scene;
  return picture;
}
