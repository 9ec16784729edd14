import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { BENCH, bytesIn, megabytes, ratioRow, remove, scratch, shared, timeKiln, timeProcess } from '../harness.js';

// Both tools write Vorbis at one quality and MP3 at one bitrate, with libvorbis and LAME.
const WORK = [
  {
    // The channels and rate of AssetPack's default Ogg. No source is like this already, so both encode every file.
    name: "game2d's sounds to mono 22 kHz Ogg and MP3",
    kiln: 'quality = 1\nbitrate = 48\nmono = true\nsample_rate = 22050',
    recompress: true,
    ogg: { audioQuality: 1, audioChannels: 1, audioFrequency: 22050 },
    mp3: { audioBitrate: 48, audioChannels: 1, audioFrequency: 22050 },
  },
  {
    // Both copy a file that is in the wanted format.
    name: 'The same at their own rates and channels',
    kiln: 'quality = 4\nbitrate = 128',
    recompress: false,
    ogg: { audioQuality: 4 },
    mp3: { audioBitrate: 128 },
  },
];

function peerConfig(work) {
  const outputs = ['ogg', 'mp3'].map((format) => ({
    formats: [`.${format}`],
    recompress: work.recompress,
    options: work[format],
  }));
  return `import { audio } from '@assetpack/core/ffmpeg';
export default { entry: 'assets', output: 'peer', cache: false, pipes: [audio(${JSON.stringify({ outputs })})] };`;
}

export default async function* audio() {
  for (const work of WORK) {
    const folder = scratch('audio', {
      'kiln.toml': `[audio]\noutput_format = ["ogg", "mp3"]\n${work.kiln}\n`,
      'peer.js': peerConfig(work),
    });
    cpSync(shared('corpus/game2d/audio'), join(folder, 'assets'), { recursive: true });
    const kiln = timeKiln(folder, { cold: true });
    const peer = timeProcess([process.execPath, join(BENCH, 'assetpack.js'), 'peer.js'], {
      cwd: folder,
      before: () => remove(folder, 'peer'),
    });
    const [ours, theirs] = ['build', 'peer'].map((name) => megabytes(bytesIn(join(folder, name), /\.(ogg|mp3)$/)));
    yield ratioRow(work.name, kiln, 'AssetPack', peer, 2, { note: `${ours} against ${theirs}` });
  }
}
