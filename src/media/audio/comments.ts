// Vorbis comments, which Opus and FLAC share. Engines read loop points from LOOPSTART with LOOPLENGTH or LOOPEND.
import { ByteReader, ByteWriter } from '../../base/bytes.ts';
import type { Loop } from './sound.ts';

export function readLoopComments(bytes: Uint8Array, frames: number): Loop | undefined {
  const reader = new ByteReader(bytes, 'list of tags');
  reader.skip(reader.u32()); // The encoder's name
  const tags: Record<string, number | undefined> = {};
  for (let count = reader.u32(); count > 0; count--) {
    const [, name, value] = /^LOOP[_-]?(START|LENGTH|END)=\s*(\d+)\s*$/i.exec(reader.text(reader.u32())) ?? [];
    if (name) tags[name.toUpperCase()] = Number(value);
  }
  if (tags.START === undefined) return undefined;
  return { start: tags.START, end: tags.LENGTH ? tags.START + tags.LENGTH : tags.END || frames };
}

export function writeLoopComments(loop: Loop | undefined): Uint8Array {
  const tags = loop ? [`LOOPSTART=${loop.start}`, `LOOPLENGTH=${loop.end - loop.start}`] : [];
  const writer = new ByteWriter().u32(4).text('Kiln').u32(tags.length);
  for (const tag of tags) writer.u32(tag.length).text(tag);
  return writer.finish();
}
