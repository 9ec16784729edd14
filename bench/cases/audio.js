import { cpSync, mkdirSync } from 'node:fs';
import { basename, extname, join, parse } from 'node:path';
import { decodeAll, segmentalSnr } from '../../test/support/sound.js';
import {
  BENCH,
  bytesIn,
  filesIn,
  inTurns,
  megabytes,
  ratioRow,
  remove,
  scratch,
  shared,
  timeKiln,
  timeProcess,
} from '../harness.js';

// Both tools write Vorbis at one quality and MP3 at one bitrate. AssetPack runs FFmpeg, with libvorbis and LAME.
const WORK = [
  {
    // The channels and rate of AssetPack's default Ogg. No source is like this already, so both encode every file.
    name: "game2d's sounds to mono 22 kHz Ogg and MP3",
    kiln: 'quality = 1\nbitrate = 48\nmono = true\nsample_rate = 22050',
    recompress: true,
    layout: ['-ac', '1', '-ar', '22050'],
    ogg: { audioQuality: 1, audioChannels: 1, audioFrequency: 22050 },
    mp3: { audioBitrate: 48, audioChannels: 1, audioFrequency: 22050 },
  },
  {
    // Both copy a file that is in the wanted format.
    name: 'The same at their own rates and channels',
    kiln: 'quality = 4\nbitrate = 128',
    recompress: false,
    layout: ['-ac', '2', '-ar', '44100'],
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

/** AssetPack would write laser1.wav, laser1.ogg and laser1.mp3 over each other, so each sound gets a name of its own. */
function copySounds(folder) {
  mkdirSync(folder);
  for (const path of filesIn(shared('corpus/game2d/audio'))) {
    cpSync(path, join(folder, basename(path).replace('.', '-') + extname(path)));
  }
}

/** The size of a tool's files of one format, and the segmental SNR of those it encoded, as FFmpeg decodes them. */
function assess(folder, output, format, { layout, recompress }) {
  const sources = filesIn(join(folder, 'assets')).filter((path) => recompress || extname(path) !== `.${format}`);
  const made = sources.map((path) => join(folder, output, `${parse(path).name}.${format}`));
  const [originals, decoded] = [sources, made].map((paths) =>
    decodeAll(paths, scratch('audio-samples'), { after: () => layout }),
  );
  const snr = segmentalSnr(originals.map((original, index) => [original, decoded[index]]));
  return { bytes: bytesIn(join(folder, output), new RegExp(`\\.${format}$`)), snr };
}

/** Level is within 5% and 1 dB. FFmpeg resamples the originals too, which favours the peer a little. */
function compare(folder, format, work) {
  const [ours, theirs] = ['build/assets', 'peer'].map((output) => assess(folder, output, format, work));
  const describe = ({ bytes, snr }) => `${megabytes(bytes)} at ${snr.toFixed(1)} dB`;
  return {
    note: `${format} ${describe(ours)} against ${describe(theirs)}`,
    isLevel: ours.bytes <= theirs.bytes * 1.05 && ours.snr >= theirs.snr - 1,
  };
}

export default async function* audio() {
  for (const work of WORK) {
    const folder = scratch('audio', {
      'kiln.toml': `[audio]\noutput_format = ["ogg", "mp3"]\n${work.kiln}\n`,
      'peer.js': peerConfig(work),
    });
    copySounds(join(folder, 'assets'));
    const [kiln, peer] = inTurns(
      7,
      () => timeKiln(folder, { cold: true, runs: 1 }),
      () =>
        timeProcess([process.execPath, join(BENCH, 'assetpack.js'), 'peer.js'], {
          cwd: folder,
          runs: 1,
          before: () => remove(folder, 'peer'),
        }),
    );
    const formats = ['ogg', 'mp3'].map((format) => compare(folder, format, work));
    yield ratioRow(work.name, kiln, 'AssetPack', peer, 2, {
      note: formats.map(({ note }) => note).join('; '),
      met: formats.every(({ isLevel }) => isLevel),
    });
  }
}
