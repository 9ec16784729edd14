// An MP3 encoder and decoder, for one stream at a time.
// The encoder looks a granule ahead: after `openEncoder`, put the stream's first granule in `samples` and call `prime`;
// then, for each frame, put in the samples that follow and call `encodeFrame`.
import { Analyser } from './mp3/analyser';
import { LINES } from './mp3/bands';
import { BitWriter } from './mp3/bit-writer';
import { Decoder, MAX_FRAME } from './mp3/decoder';
import { Format, Frame, writeBody, writeHead } from './mp3/frame';
import { Granule } from './mp3/granule';
import { RateControl } from './mp3/rate';

const CHANNEL_BYTES = 2 * LINES * 4;
const MAX_BODY = 2048;

/** Two granules of samples for each of two channels. */
export const samples = memory.data(2 * CHANNEL_BYTES, 16);
export const head = memory.data(64);
export const body = memory.data(MAX_BODY + 16);
export const stored = memory.data(MAX_FRAME);

let decoder = changetype<Decoder>(0);
let format = changetype<Format>(0);
let analyser = changetype<Analyser>(0);
let rate = changetype<RateControl>(0);
let frame = changetype<Frame>(0);
let writer = changetype<BitWriter>(0);

/**
 * The bitrate is the highest that `kilobits` allows. If that is 0 it varies, to keep the noise at `level`.
 * Returns the size of a frame's head.
 */
export function openEncoder(sampleRate: i32, channels: i32, kilobits: i32, level: f32, cutoffHertz: f32): i32 {
  heap.reset();
  format = new Format(sampleRate, channels);
  let bitrateIndex = kilobits > 0 ? format.topBitrateIndex : 0;
  while (bitrateIndex > 1 && format.kilobits(bitrateIndex) > kilobits) bitrateIndex--;
  analyser = new Analyser(format, cutoffHertz);
  rate = new RateControl(format, bitrateIndex, level);
  frame = new Frame(new StaticArray<Granule>(0));
  writer = new BitWriter();
  return format.headSize;
}

export function prime(): void {
  analyser.advance(samples, CHANNEL_BYTES);
}

/** Fills `head` and `body`, and returns the body's size. */
export function encodeFrame(): i32 {
  analyser.analyse(frame, samples, CHANNEL_BYTES, rate.level);
  const size = rate.settle(frame);
  writer.start(head);
  writeHead(writer, format, frame);
  memory.fill(body, 0, size);
  writer.start(body);
  writeBody(writer, frame);
  return size;
}

/** The size of the frame last encoded, with its head. */
export function frameSize(): i32 {
  return format.headSize + format.room(frame.bitrateIndex) + <i32>frame.isPadded;
}

export function openDecoder(sampleRate: i32, channels: i32): void {
  heap.reset();
  decoder = new Decoder(new Format(sampleRate, channels));
}

/** Decodes the frame in `stored` into `samples`. False if it is of a rare kind, or damaged. */
export function decodeFrame(size: i32): bool {
  return decoder.decode(stored, size, samples, CHANNEL_BYTES);
}
