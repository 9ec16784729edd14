// A Vorbis I decoder, for one stream at a time. Each packet is copied to the address that `open` returns.
// A damaged stream traps.
import { allocatePacket, expect, openPacket, skip } from './vorbis/bits';
import { Stream } from './vorbis/stream';
import { Transform } from './vorbis/transform';

const SIGNATURE_BITS = 56;

let stream: Stream = changetype<Stream>(0);

/** Forgets the last stream. The block lengths are powers of two. */
export function open(channelCount: i32, shortBlock: i32, longBlock: i32, largestPacket: u32): usize {
  expect(shortBlock >= 64 && shortBlock <= longBlock && longBlock <= 8192 && largestPacket < 1 << 28);
  heap.reset();
  stream = new Stream(channelCount, new Transform(shortBlock >> 1), new Transform(longBlock >> 1));
  return allocatePacket(largestPacket);
}

/** Returns where each packet's samples will be, or 0 if the stream has floors of type 0. */
export function readSetup(size: u32): usize {
  openPacket(size);
  skip(SIGNATURE_BITS);
  return stream.readSetup() ? stream.output : 0;
}

export function readAudio(size: u32): i32 {
  openPacket(size);
  return stream.readAudio();
}
