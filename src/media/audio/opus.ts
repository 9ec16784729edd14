import { ByteReader, ByteWriter } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';
import { readLoopComments, writeLoopComments } from './comments.ts';
import { finalGranule, type OggPage, packetsOf, pageOf, writePages } from './ogg.ts';
import { deinterleave, interleave } from './pcm.ts';
import { checkLength, framesOf, OPUS_RATE, type Sound, type SoundFile, UnsupportedSound } from './sound.ts';

const FRAMES_PER_PACKET = 960;
/** libopus's delay in its mode for general audio. */
const PRE_SKIP = 312;
/** A packet takes at most 6 of a page's 255 segments. */
const PACKETS_PER_PAGE = 40;
const COMMENT_SIGNATURE = 'OpusTags';

type Opus = InstanceType<typeof import('opusscript')>;

/** Only one codec may exist at a time, as each uses memory that it has not allocated. So `use` is synchronous. */
async function withOpus<T>(channelCount: number, use: (opus: Opus) => T): Promise<T> {
  const { default: OpusScript } = await import('opusscript');
  const opus = new OpusScript(OPUS_RATE, channelCount, OpusScript.Application.AUDIO);
  try {
    return use(opus);
  } finally {
    opus.delete();
  }
}

export function openOpus(pages: OggPage[]): SoundFile {
  const [identification, comments, firstAudio] = packetsOf(pages);
  if (!comments) throw new KilnError('the Opus stream lacks its headers');
  const header = new ByteReader(identification, 'Opus header').seek(9);
  const channelCount = header.u8();
  const preSkip = header.u16();
  header.skip(4); // The recording's rate
  const gain = 10 ** (header.i16() / 256 / 20);
  const mappingFamily = header.u8();
  const frames = firstAudio ? finalGranule(pages) - preSkip : 0;

  async function decode(): Promise<Float32Array[]> {
    if (mappingFamily !== 0 || channelCount > 2) throw new UnsupportedSound('surround Opus cannot be converted');
    const [, , ...packets] = packetsOf(pages);
    let samples = 0;
    const chunks = await withOpus(channelCount, (opus) =>
      packets.map((packet) => {
        const chunk = opus.decode(Buffer.from(packet));
        samples += chunk.length / 2;
        checkLength(1, samples);
        return chunk;
      }),
    );
    const data = Buffer.concat(chunks).subarray(preSkip * channelCount * 2);
    return deinterleave(data, channelCount, 2, (view, at) => (view.getInt16(at, true) / 2 ** 15) * gain);
  }

  const loop = readLoopComments(comments.subarray(COMMENT_SIGNATURE.length), frames);
  return { format: 'opus', sampleRate: OPUS_RATE, channelCount, frames, loop, decode };
}

/** The sound must be at `OPUS_RATE`. `bitrate` is in kbit/s. */
export function encodeOpus(sound: Sound, bitrate: number): Promise<Uint8Array> {
  const channelCount = sound.channels.length;
  const identification = new ByteWriter().text('OpusHead').u8(1).u8(channelCount).u16(PRE_SKIP).u32(OPUS_RATE).zeros(3);
  const comments = new ByteWriter().text(COMMENT_SIGNATURE).bytes(writeLoopComments(sound.loop));
  const pages = [pageOf([identification.finish()], 0), pageOf([comments.finish()], 0)];
  const end = framesOf(sound) + PRE_SKIP;
  const packetCount = Math.ceil(end / FRAMES_PER_PACKET);
  const packetBytes = FRAMES_PER_PACKET * channelCount * 2;
  const padded = Buffer.concat([interleave(sound, 16)], packetCount * packetBytes);
  return withOpus(channelCount, (opus) => {
    opus.setBitrate(bitrate * 1000);
    let packets: Uint8Array[] = [];
    for (let count = 1; count <= packetCount; count++) {
      packets.push(opus.encode(padded.subarray((count - 1) * packetBytes, count * packetBytes), FRAMES_PER_PACKET));
      if (packets.length < PACKETS_PER_PAGE && count < packetCount) continue;
      pages.push(pageOf(packets, Math.min(end, count * FRAMES_PER_PACKET)));
      packets = [];
    }
    return writePages(pages);
  });
}
