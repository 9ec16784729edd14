import { open } from 'kiln-pipeline/runtime';
import type { Rules } from './world.ts';

type Box = { x: number; y: number; w: number; h: number };

/** TexturePacker's JSON hash, which is what Kiln writes for an atlas. */
interface Sheet {
  frames: Record<string, { frame: Box; spriteSourceSize: Box; sourceSize: Box }>;
  animations: Record<string, string[]>;
}

const assets = await open();
const audio = new AudioContext();
const decode = (bytes: BlobPart) => createImageBitmap(new Blob([bytes]));
const image = async (path: string) => decode(await assets.bytes(path));
const sound = async (path: string) => audio.decodeAudioData((await assets.bytes(path)).buffer);

// Assets are named by their source paths, whatever they were cooked into. An atlas's name is its folder.
const [, page] = await assets.files('sprites');
export const [rules, sheet, sprites, sky, far, middle, near] = await Promise.all([
  assets.json<Rules>('rules.json'),
  assets.json<Sheet>('sprites'),
  assets.file(page).then(decode),
  image('scenery/sky.png'),
  image('scenery/far.png'),
  image('scenery/middle.png'),
  image('scenery/near.png'),
]);

const sounds = { chime: sound('sounds/chime.wav'), fizz: sound('sounds/fizz.wav') };

export async function play(name: keyof typeof sounds, playbackRate = 1): Promise<void> {
  const source = new AudioBufferSourceNode(audio, { buffer: await sounds[name], playbackRate });
  source.connect(audio.destination);
  source.start();
  await audio.resume();
}
