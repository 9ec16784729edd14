import { PerspectiveCamera } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { ModelScene, Pose } from './model-scene.ts';

/** Shows models side by side on one canvas, through one camera that the pointer moves. */
export class Viewer {
  readonly #context: CanvasRenderingContext2D;
  readonly #camera = new PerspectiveCamera(32);
  readonly #controls: OrbitControls;
  #framed = false;
  #drawn: unknown[] = [];

  constructor(canvas: HTMLCanvasElement) {
    this.#context = canvas.getContext('2d') as CanvasRenderingContext2D;
    this.#controls = new OrbitControls(this.#camera, canvas);
    this.#controls.addEventListener('change', () => this.#drawn.splice(0));
  }

  /** Call it every frame: it draws only when something is different. */
  show(scenes: (ModelScene | undefined)[], pose: Pose): void {
    const { canvas } = this.#context;
    const width = Math.floor((canvas.clientWidth * devicePixelRatio) / scenes.length);
    const height = Math.floor(canvas.clientHeight * devicePixelRatio);
    const state = [width, height, pose.clip, pose.seconds, pose.wireframe, ...scenes];
    const first = scenes.find(Boolean);
    if (!first || !width || !height || state.every((part, index) => part === this.#drawn[index])) return;

    this.#camera.aspect = width / height;
    this.#camera.updateProjectionMatrix();
    if (!this.#framed) {
      first.frame(this.#camera);
      this.#controls.target.copy(first.bounds.center);
      this.#controls.update();
      this.#framed = true;
    }
    [canvas.width, canvas.height] = [width * scenes.length, height];
    for (const [index, scene] of scenes.entries()) {
      if (scene) this.#context.drawImage(scene.draw(this.#camera, width, height, pose), index * width, 0);
    }
    this.#drawn = state;
  }

  dispose(): void {
    this.#controls.dispose();
  }
}
