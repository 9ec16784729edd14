import { alignUp, ByteReader, ByteWriter } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';
import { isSafePath, joinPath, splitPath } from '../../base/paths.ts';
import { compareText } from '../../base/text.ts';

const NONE = 0xffffffff;
const HEADER_SIZE = 0x28;
const FOLDER_RECORD_SIZE = 24;
const FILE_RECORD_SIZE = 32;
const HASH_SEED = 123456789;
const MAX_PATH_LENGTH = 4096;

/** A record in the folder or file table. Links are byte offsets into one of the two. */
interface Entry {
  name: string;
  offset: number;
  parent: number;
  sibling: number;
  nextInBucket: number;
}

interface Folder extends Entry {
  firstFolder: number;
  firstFile: number;
}

function bucketCount(records: number): number {
  if (records < 3) return 3;
  if (records < 19) return records | 1;
  let count = records;
  while ([2, 3, 5, 7, 11, 13, 17].some((prime) => count % prime === 0)) count++;
  return count;
}

function hashName(parent: number, name: string): number {
  let hash = parent ^ HASH_SEED;
  for (let index = 0; index < name.length; index++) hash = ((hash >>> 5) | (hash << 27)) ^ name.charCodeAt(index);
  return hash >>> 0;
}

/** Chains the entries through `nextInBucket`, and returns the head of each chain. */
function hashTable(entries: Entry[]): Uint32Array {
  const heads = new Uint32Array(bucketCount(entries.length)).fill(NONE);
  for (const entry of entries) {
    const bucket = hashName(entry.parent, entry.name) % heads.length;
    entry.nextInBucket = heads[bucket];
    heads[bucket] = entry.offset;
  }
  return heads;
}

function layOut(paths: string[]): { folders: Folder[]; files: Entry[] } {
  const links = { sibling: NONE, nextInBucket: NONE };
  const folders = new Map<string, Folder>();
  const lastFolder = new Map<Folder, Entry>();
  const lastFile = new Map<Folder, Entry>();
  let folderOffset = 0;
  let fileOffset = 0;
  const folderAt = (path: string): Folder => {
    const known = folders.get(path);
    if (known) return known;
    const { folder: above, name } = splitPath(path);
    const parent = path === '' ? undefined : folderAt(above);
    const offset = folderOffset;
    const folder = { name, offset, parent: parent?.offset ?? 0, firstFolder: NONE, firstFile: NONE, ...links };
    folderOffset += FOLDER_RECORD_SIZE + alignUp(name.length * 2, 4);
    folders.set(path, folder);
    if (parent) {
      const previous = lastFolder.get(parent);
      if (previous) previous.sibling = offset;
      else parent.firstFolder = offset;
      lastFolder.set(parent, folder);
    }
    return folder;
  };
  folderAt('');
  const files = paths.map((path) => {
    const { folder, name } = splitPath(path);
    const parent = folderAt(folder);
    const file = { name, offset: fileOffset, parent: parent.offset, ...links };
    fileOffset += FILE_RECORD_SIZE + alignUp(name.length * 2, 4);
    const previous = lastFile.get(parent);
    if (previous) previous.sibling = file.offset;
    else parent.firstFile = file.offset;
    lastFile.set(parent, file);
    return file;
  });
  return { folders: [...folders.values()], files };
}

/** The read-only file system that a 3DSX carries (level 3 alone, with no hash tree), from files by `/` path. */
export function encodeRomfs(contents: ReadonlyMap<string, Uint8Array>): Uint8Array {
  const sorted = [...contents].sort(([a], [b]) => compareText(a, b));
  const { folders, files } = layOut(sorted.map(([path]) => path));
  const dataSize = sorted.reduce((sum, [, bytes]) => sum + alignUp(bytes.length, 4), 0);
  const writer = new ByteWriter('little', dataSize + 256 * (folders.length + files.length));
  writer.u32(HEADER_SIZE).zeros(HEADER_SIZE - 4);
  const area = (field: number, write: () => void) => {
    const start = writer.length;
    write();
    writer.setU32(field, start).setU32(field + 4, writer.length - start);
  };
  const endRecord = ({ nextInBucket, name }: Entry) => {
    writer.u32(nextInBucket).u32(name.length * 2);
    writer.bytes(Buffer.from(name, 'utf16le')).align(4);
  };

  area(0x04, () => writer.bytes(hashTable(folders)));
  area(0x0c, () => {
    for (const folder of folders) {
      writer.u32(folder.parent).u32(folder.sibling).u32(folder.firstFolder).u32(folder.firstFile);
      endRecord(folder);
    }
  });
  area(0x14, () => writer.bytes(hashTable(files)));
  area(0x1c, () => {
    let dataOffset = 0;
    for (const [index, file] of files.entries()) {
      const size = sorted[index][1].length;
      writer.u32(file.parent).u32(file.sibling).u64(dataOffset).u64(size);
      endRecord(file);
      dataOffset += alignUp(size, 4);
    }
  });
  writer.setU32(0x24, writer.length);
  for (const [, bytes] of sorted) writer.bytes(bytes).align(4);
  return writer.finish();
}

/** The files of a RomFS by path, as views of it. */
export function readRomfs(romfs: Uint8Array): Map<string, Uint8Array> {
  const reader = new ByteReader(romfs, 'RomFS');
  const [headerSize, , , folderTable, , , , fileTable, , data] = Array.from({ length: 10 }, () => reader.u32());
  const damaged = () => new KilnError('the RomFS is damaged');
  if (headerSize !== HEADER_SIZE) throw damaged();
  const visited = new Set<number>();
  const enter = (record: number) => {
    if (visited.has(record)) throw damaged();
    visited.add(record);
    reader.seek(record + 4);
  };
  const pathBelow = (folder: string) => {
    reader.skip(4);
    const path = joinPath(folder, Buffer.from(reader.bytes(reader.u32())).toString('utf16le'));
    if (path.length > MAX_PATH_LENGTH) throw damaged();
    return path;
  };

  const files = new Map<string, Uint8Array>();
  const folders = [{ above: '', offset: 0 }];
  for (const { above, offset } of folders) {
    enter(folderTable + offset);
    const [sibling, child, firstFile] = [reader.u32(), reader.u32(), reader.u32()];
    const folder = pathBelow(above);
    if (sibling !== NONE) folders.push({ above, offset: sibling });
    if (child !== NONE) folders.push({ above: folder, offset: child });
    for (let file = firstFile; file !== NONE;) {
      enter(fileTable + file);
      file = reader.u32();
      const [start, size, path] = [reader.u64(), reader.u64(), pathBelow(folder)];
      if (!isSafePath(path)) throw damaged();
      files.set(path, reader.seek(data + start).bytes(size));
    }
  }
  return files;
}
