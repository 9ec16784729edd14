// Drives libvorbis's encoder, as built by wasm-media-encoders. Setting it up takes longer than encoding a short
// effect, so each configuration is set up once, and every sound starts from a copy of the memory that this left.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { ByteWriter } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';
import { once } from '../../base/once.ts';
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
const PIECE_SIZE = 65_536;
const ZEROS = Buffer.alloc(PIECE_SIZE);

/** A codec's memory, in pieces. Most of it is zero. */
type Snapshot = Buffer[];

function snapshot(codec: Codec): Snapshot {
  return Array.from({ length: codec.memory.buffer.byteLength / PIECE_SIZE }, (_, index) => {
    const piece = Buffer.from(codec.memory.buffer, index * PIECE_SIZE, PIECE_SIZE);
    return piece.equals(ZEROS) ? ZEROS : Buffer.from(piece);
  });
}

/** Puts back every byte, so that no sound can affect the next. */
function restore(codec: Codec, saved: Snapshot): void {
  const memory = Buffer.from(codec.memory.buffer);
  for (let offset = 0; offset < memory.length; offset += PIECE_SIZE) {
    const piece = saved[offset / PIECE_SIZE] ?? ZEROS;
    if (piece.compare(memory, offset, offset + PIECE_SIZE) !== 0) memory.set(piece, offset);
  }
}

function fail(): never {
  throw new KilnError('the Vorbis encoder failed on this sound');
}

const load = once(() => {
  const wasm = readFileSync(createRequire(import.meta.url).resolve('wasm-media-encoders/wasm/ogg'));
  const imports = { wasi_snapshot_preview1: { proc_exit: fail }, env: { emscripten_notify_memory_growth() {} } };
  const codec = new WebAssembly.Instance(new WebAssembly.Module(wasm), imports).exports as unknown as Codec;
  codec._initialize();
  return { codec, blank: snapshot(codec) };
});
const setups = new Map<string, { encoder: number; memory: Snapshot }>();

function start({ channels, sampleRate }: Sound, quality: number): number {
  const { codec, blank } = load();
  const key = `${channels.length} ${sampleRate} ${quality}`;
  const known = setups.get(key);
  restore(codec, known?.memory ?? blank);
  if (known) return known.encoder;
  const serial = 0;
  const parameters = new ByteWriter().u32(channels.length).u32(sampleRate).f32(quality).u32(serial).finish();
  const address = codec.malloc(parameters.length);
  new Uint8Array(codec.memory.buffer).set(parameters, address);
  const encoder = codec.enc_init(address);
  if (!encoder) throw new KilnError(`ogg cannot hold this sound at ${sampleRate} Hz; set another sample_rate`);
  if (setups.size === MAX_SETUPS) setups.clear();
  setups.set(key, { encoder, memory: snapshot(codec) });
  return encoder;
}

/** A whole Ogg stream. `quality` runs from -1 to 10. */
export function runLibvorbis(sound: Sound, quality: number): Uint8Array {
  const { codec } = load();
  const encoder = start(sound, quality);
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
}
