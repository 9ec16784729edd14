import { NeutralToneMapping, PMREMGenerator, type Texture, WebGLRenderer } from 'three';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { once } from '../../../base/once.ts';
import { KILN_PATH } from '../../protocol.ts';

/** Browsers allow few WebGL contexts, so everything is drawn by this one and copied to where it is shown. */
export const sharedRenderer = once(() => {
  const renderer = new WebGLRenderer({ antialias: true, alpha: true });
  renderer.toneMapping = NeutralToneMapping;
  return renderer;
});

export const studioLight = once(
  (): Texture =>
    new PMREMGenerator(sharedRenderer()).fromScene(new RoomEnvironment(), 0.04, 0.1, 100, { size: 64 }).texture,
);

export const textureLoader = once(() => new KTX2Loader().setTranscoderPath(KILN_PATH).detectSupport(sharedRenderer()));

export const modelLoader = once(() =>
  new GLTFLoader()
    .setKTX2Loader(textureLoader())
    .setDRACOLoader(new DRACOLoader().setDecoderPath(KILN_PATH))
    .setMeshoptDecoder(MeshoptDecoder),
);
