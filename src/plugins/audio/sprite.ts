import { KilnError, messageOf } from '../../base/errors.ts';
import { splitPath } from '../../base/paths.ts';
import { probeSound } from '../../media/audio/decode.ts';
import { type SoundInfo, storedRate } from '../../media/audio/sound.ts';
import type { Asset, Context, PlanContext } from '../../plugin/plugin.ts';
import { groupByFolder } from '../folder-groups.ts';
import { describeSound } from './cook.ts';
import { type AudioSettings, encodingOf, SOUND_EXTENSIONS, wantedFormats } from './settings.ts';
import { convertStep } from './steps.ts';

export async function planSprites({ sprites }: AudioSettings, context: PlanContext): Promise<void> {
  const groups = await groupByFolder(sprites, SOUND_EXTENSIONS, context, (glob) =>
    context.warn(`[audio] sprites: "${glob}" matches no folder with sounds in it`),
  );
  for (const [folder, members] of groups) context.group(folder, members);
}

/** Paths inside the sprite's folder. They lose their extensions, except where that would make two alike. */
function clipNames({ path: folder, members }: Asset<AudioSettings>): string[] {
  const paths = members.map(({ path }) => path.slice(folder.length + 1));
  const short = paths.map((path) => path.slice(0, -splitPath(path).extension.length));
  const isUnique = (name: string) => short.indexOf(name) === short.lastIndexOf(name) && !paths.includes(name);
  return short.map((name, index) => (isUnique(name) ? name : paths[index]));
}

function probeMember(path: string, bytes: Uint8Array): SoundInfo {
  try {
    return probeSound(bytes);
  } catch (cause) {
    throw new KilnError(messageOf(cause), { file: path, cause });
  }
}

export async function cookSprite(asset: Asset<AudioSettings>, context: Context): Promise<void> {
  const { members, settings } = asset;
  const sources = await Promise.all(
    members.map(async ({ path, settings: { mono, loudness } }) => ({
      bytes: await context.read(path),
      mono,
      loudness,
    })),
  );
  const infos = members.map(({ path }, index) => probeMember(path, sources[index].bytes));
  const formats = [...new Set(wantedFormats(settings).map((format) => (format === 'keep' ? 'wav' : format)))];
  const sampleRate = storedRate(formats[0], settings.sample_rate ?? Math.max(...infos.map((info) => info.sampleRate)));
  const sourceDepth = Math.max(...infos.map(({ bitDepth = 16 }) => bitDepth));
  const { files, parts, frames, channelCount } = await context.step(convertStep, {
    sources,
    sampleRate,
    gap: settings.sprite_gap,
    encodings: formats.map((format) => encodingOf(format, settings, sourceDepth)),
  });

  const names = clipNames(asset);
  const milliseconds = (count: number) => (count * 1000) / sampleRate;
  const sprite = parts.map(({ start, frames, loop }, index) => {
    // Howler can only loop a whole clip.
    const loops = loop?.start === 0 && loop.end === frames;
    return [names[index], [milliseconds(start), milliseconds(frames), ...(loops ? [true] : [])]];
  });
  const src = formats.map((format, index) => context.emit(`${asset.name}.${format}`, files[index]));
  context.emit(`${asset.name}.json`, `${JSON.stringify({ src, sprite: Object.fromEntries(sprite) })}\n`, {
    main: true,
  });
  context.describe({
    ...describeSound({ format: formats[0], sampleRate, channelCount, frames }),
    clips: Object.fromEntries(parts.map((part, index) => [names[index], part])),
  });
}
