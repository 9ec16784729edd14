import {
  type AnimationClip,
  AnimationMixer,
  Box3,
  DirectionalLight,
  GridHelper,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  type PerspectiveCamera,
  Scene,
  Sphere,
  Texture,
  Vector3,
} from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';
import { modelLoader, sharedRenderer, studioLight } from './graphics.ts';

export interface Pose {
  clip?: string;
  seconds: number;
  wireframe: boolean;
}

const VIEWPOINT = new Vector3(0.62, 0.42, 0.8).normalize();

function meshesOf(root: Object3D): Mesh[] {
  const meshes: Mesh[] = [];
  root.traverse((object) => object instanceof Mesh && meshes.push(object));
  return meshes;
}

/** A model on a lit floor. */
export class ModelScene {
  readonly triangles: number;
  readonly bounds: Sphere;
  readonly floor: GridHelper;
  readonly #scene = new Scene();
  readonly #roots: Object3D[];
  readonly #wire = new MeshBasicMaterial({ color: 0xffb27a, wireframe: true });
  readonly #mixer: AnimationMixer;
  readonly #clips: Map<string, AnimationClip>;
  #playing?: AnimationClip;

  static async load(url: string, clipUrls: string[] = []): Promise<ModelScene> {
    return new ModelScene(await Promise.all([url, ...clipUrls].map((one) => modelLoader().loadAsync(one))));
  }

  /** The first file is the model. All of them give clips. */
  private constructor(files: GLTF[]) {
    this.#roots = files.map(({ scene }) => scene ?? new Scene());
    const [model] = this.#roots;
    this.#clips = new Map(
      files.flatMap(({ animations, parser }) =>
        animations.map((clip, index) => [parser.json.animations[index].name || `clip_${index}`, clip] as const),
      ),
    );
    this.#mixer = new AnimationMixer(model);
    const meshes = meshesOf(model);
    // A skinned mesh may move out of the bounds that it was loaded with.
    for (const mesh of meshes) mesh.frustumCulled = false;
    this.triangles = meshes.reduce(
      (sum, { geometry }) => sum + (geometry.index ?? geometry.attributes.position).count / 3,
      0,
    );

    model.updateMatrixWorld(true);
    const box = new Box3().setFromObject(model, true);
    if (box.isEmpty()) box.setFromCenterAndSize(new Vector3(), new Vector3(1, 1, 1));
    this.bounds = box.getBoundingSphere(new Sphere());
    this.floor = new GridHelper(this.bounds.radius * 3, 12, 0x5a4f47, 0x3a332e);
    this.floor.position.copy(this.bounds.center).setY(box.min.y - this.bounds.radius / 500);
    const sun = new DirectionalLight(0xfff1e0, 1.4);
    sun.position.set(1, 2, 1.5);
    this.#scene.add(model, sun, this.floor);
    this.#scene.environment = studioLight();
    this.#scene.environmentIntensity = 0.7;
  }

  /** Places a camera so that the whole model is in view. */
  frame(camera: PerspectiveCamera): void {
    const { center, radius } = this.bounds;
    const distance = radius / Math.sin(Math.atan(Math.tan((camera.fov * Math.PI) / 360) * Math.min(1, camera.aspect)));
    camera.position.copy(center).addScaledVector(VIEWPOINT, distance);
    [camera.near, camera.far] = [radius / 50, radius * 100];
    camera.lookAt(center);
    camera.updateProjectionMatrix();
  }

  /** Returns the canvas that it was drawn on, which is valid until the next drawing. */
  draw(camera: PerspectiveCamera, width: number, height: number, pose?: Pose): HTMLCanvasElement {
    const clip = this.#clips.get(pose?.clip ?? '');
    if (clip !== this.#playing) {
      this.#mixer.stopAllAction();
      if (clip) this.#mixer.clipAction(clip).play();
      this.#playing = clip;
    }
    if (clip) this.#mixer.setTime(pose?.seconds ?? 0);
    this.#scene.overrideMaterial = pose?.wireframe ? this.#wire : null;
    this.floor.material.allowOverride = false;
    const renderer = sharedRenderer();
    if (renderer.domElement.width !== width || renderer.domElement.height !== height)
      renderer.setSize(width, height, false);
    renderer.render(this.#scene, camera);
    return renderer.domElement;
  }

  dispose(): void {
    for (const { geometry, material } of this.#roots.flatMap(meshesOf)) {
      geometry.dispose();
      for (const one of [material].flat()) {
        for (const value of Object.values(one)) if (value instanceof Texture) value.dispose();
        one.dispose();
      }
    }
    this.floor.dispose();
    this.#wire.dispose();
  }
}
