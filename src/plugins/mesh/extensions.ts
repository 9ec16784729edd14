/** The sources that `loadModel` reads. */
export const MODEL_EXTENSIONS = ['.gltf', '.glb', '.obj', '.fbx'];
