// Drives libvorbis and LAME, as built by wasm-media-encoders. Setting either up takes longer than encoding a short
// effect, so each configuration is set up once, and every sound starts from a copy of the memory that this left.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { KilnError } from '../../base/errors.ts';
import { once } from '../../base/once.ts';
import { reserveMemory } from '../kernel.ts';
import { framesOf, type Sound } from './sound.ts';

interface Codec {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): number;
  enc_init(parameters: number): number;
  enc_get_pcm(encoder: number, frames: number): number;
  enc_encode(encoder: number, frames: number): number;
  enc_flush(encoder: number): number;
  enc_get_out_buf(encoder: number): number;
}

const FRAMES_PER_CALL = 4096;
const MAX_SETUPS = 8;
const PIECE_SIZE = 16_384;

/** An encoder that has taken no samples yet: its address, and the parts of its memory that are not zero. */
interface Setup {
  encoder: number;
  size: number;
  pieces: Map<number, Uint8Array>;
}

function snapshot(codec: Codec, encoder: number): Setup {
  const memory = Buffer.from(codec.memory.buffer);
  const zeros = Buffer.alloc(PIECE_SIZE);
  const pieces = new Map<number, Uint8Array>();
  for (let offset = 0; offset < memory.length; offset += PIECE_SIZE) {
    const piece = memory.subarray(offset, offset + PIECE_SIZE);
    if (!piece.equals(zeros)) pieces.set(offset, new Uint8Array(piece));
  }
  return { encoder, size: memory.length, pieces };
}

/** `options` are the codec's own parameters, as they lie in memory after the channel count and sample rate. */
export function streamEncoder(name: 'ogg' | 'mp3'): (sound: Sound, options: Uint8Array) => Uint8Array {
  const compile = once(
    () =>
      new WebAssembly.Module(readFileSync(createRequire(import.meta.url).resolve(`wasm-media-encoders/wasm/${name}`))),
  );
  const fail = () => {
    throw new KilnError(`the ${name} encoder failed on this sound`);
  };
  const imports = { wasi_snapshot_preview1: { proc_exit: fail }, env: { emscripten_notify_memory_growth() {} } };
  const setups = new Map<string, Setup>();

  function start(codec: Codec, { channels, sampleRate }: Sound, options: Uint8Array): number {
    const key = `${channels.length} ${sampleRate} ${options}`;
    const known = setups.get(key);
    if (known) {
      const memory = new Uint8Array(reserveMemory(codec, known.size));
      for (const [offset, piece] of known.pieces) memory.set(piece, offset);
      return known.encoder;
    }
    codec._initialize();
    const parameters = codec.malloc(8 + options.length);
    new Uint32Array(codec.memory.buffer, parameters).set([channels.length, sampleRate]);
    new Uint8Array(codec.memory.buffer, parameters + 8).set(options);
    const encoder = codec.enc_init(parameters);
    if (!encoder) throw new KilnError(`${name} cannot hold this sound at ${sampleRate} Hz; set another sample_rate`);
    if (setups.size === MAX_SETUPS) setups.clear();
    setups.set(key, snapshot(codec, encoder));
    return encoder;
  }

  return (sound, options) => {
    const codec = new WebAssembly.Instance(compile(), imports).exports as unknown as Codec;
    const encoder = start(codec, sound, options);
    const chunks: Uint8Array[] = [];
    const collect = (size: number) => {
      if (size < 0) fail();
      chunks.push(new Uint8Array(codec.memory.buffer, codec.enc_get_out_buf(encoder), size).slice());
    };
    for (let frame = 0; frame < framesOf(sound); frame += FRAMES_PER_CALL) {
      const count = Math.min(FRAMES_PER_CALL, framesOf(sound) - frame);
      const table = codec.enc_get_pcm(encoder, count);
      const pointers = new Uint32Array(codec.memory.buffer, table, sound.channels.length);
      for (const [channel, samples] of sound.channels.entries()) {
        new Float32Array(codec.memory.buffer, pointers[channel], count).set(samples.subarray(frame, frame + count));
      }
      collect(codec.enc_encode(encoder, count));
    }
    collect(codec.enc_flush(encoder));
    return Buffer.concat(chunks);
  };
}
