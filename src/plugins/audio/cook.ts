import { probeSound } from '../../media/audio/decode.ts';
import { type SoundFormat, type SoundInfo, storedRate, timingAt, UnsupportedSound } from '../../media/audio/sound.ts';
import type { Meta } from '../../plugin/manifest.ts';
import type { Asset, Context } from '../../plugin/plugin.ts';
import { type AudioSettings, changesSamples, encodingOf, wantedFormats } from './settings.ts';
import { convertStep } from './steps.ts';

export function describeSound({ format, sampleRate, channelCount, frames, loop }: SoundInfo): Meta {
  return {
    format,
    duration: frames / sampleRate,
    frames,
    sampleRate,
    channels: channelCount,
    loop: loop && { ...loop },
  };
}

/** Whether the source's samples are already what the settings ask for. */
function isSatisfied(source: SoundInfo, { mono, sample_rate, loudness, bit_depth, reencode }: AudioSettings): boolean {
  return (
    !reencode &&
    loudness === undefined &&
    (!mono || source.channelCount === 1) &&
    (sample_rate === undefined || storedRate(source.format, sample_rate) === source.sampleRate) &&
    (bit_depth === undefined || source.bitDepth === undefined || bit_depth === source.bitDepth)
  );
}

/** Nothing, if the sound is in an encoding that Kiln cannot read but only has to copy. */
function probe({ bytes, settings }: Asset<AudioSettings>, context: Context): SoundInfo | undefined {
  try {
    return probeSound(bytes);
  } catch (error) {
    const onlyCopies = !changesSamples(settings) && wantedFormats(settings).every((format) => format === 'keep');
    if (!(error instanceof UnsupportedSound && onlyCopies)) throw error;
    context.warn(`${error.message}, so it is shipped unchecked`);
    return undefined;
  }
}

/** The files to write, by name. One with no format is the source as it is. */
function chooseOutputs(asset: Asset<AudioSettings>, source: SoundInfo) {
  const satisfied = isSatisfied(source, asset.settings);
  const nameFor = (format: SoundFormat) => (asset.extension === `.${format}` ? asset.name : `${asset.stem}.${format}`);
  const outputs = new Map<string, Exclude<SoundFormat, 'flac'> | undefined>();
  for (const wanted of wantedFormats(asset.settings)) {
    if (wanted !== 'keep') {
      // Those who ask for WAV expect plain samples, not ADPCM.
      const isPlain = wanted !== 'wav' || source.bitDepth !== undefined;
      outputs.set(nameFor(wanted), satisfied && wanted === source.format && isPlain ? undefined : wanted);
    } else if (satisfied) outputs.set(asset.name, undefined);
    else if (source.format === 'flac') outputs.set(nameFor('wav'), 'wav');
    else outputs.set(asset.name, source.format);
  }
  return outputs;
}

export async function cookSound(asset: Asset<AudioSettings>, context: Context): Promise<void> {
  const { bytes, settings } = asset;
  const source = probe(asset, context);
  if (!source) {
    context.emit(asset.name, bytes);
    return;
  }
  const outputs = chooseOutputs(asset, source);
  const formats = [...outputs.values()].filter((format) => format !== undefined);
  const sampleRate = settings.sample_rate ?? source.sampleRate;
  const { files } =
    formats.length === 0
      ? { files: [] }
      : await context.step(convertStep, {
          sources: [{ bytes, mono: settings.mono, loudness: settings.loudness }],
          sampleRate,
          encodings: formats.map((format) => encodingOf(format, settings, source.bitDepth)),
        });
  for (const [name, format] of outputs) context.emit(name, format ? files[formats.indexOf(format)] : bytes);

  const [mainFormat] = outputs.values();
  const main = mainFormat && {
    format: mainFormat,
    channelCount: settings.mono ? 1 : source.channelCount,
    ...timingAt(timingAt(source, sampleRate), storedRate(mainFormat, sampleRate)),
  };
  context.describe(describeSound(main ?? source));
}
