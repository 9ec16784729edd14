import { ByteReader, ByteWriter } from '../../../base/bytes.ts';
import { KilnError } from '../../../base/errors.ts';
import { sha256 } from '../../../base/hash.ts';

const MAGIC = 0x4f435421;
const MAX_STRING_SIZE = 16384;

/** The asset versions at which a layout changed. */
export const VERSIONS = { fontFlag: 6, textureQuality: 8, uuid: 12, written: 31, laterSound: 38 };

/** What the header says of an asset. Other assets refer to it by UUID, and then by name. */
export interface Identity {
  name: string;
  /** 16 hex digits. */
  uuid: string;
}

export interface Header extends Identity {
  version: number;
  typeId: number;
}

export function typeIdOf(className: string): number {
  return Buffer.from(className).reduce((id, byte) => ((id << 5) | (id >>> 27)) ^ byte, 0) >>> 0;
}

/** The UUID follows from the name alone, so references survive a move and every machine agrees. */
export function identityOf(name: string): Identity {
  return { name, uuid: sha256(`oct:${name}`).slice(0, 16) };
}

export function newHeader(className: string, identity: Identity): Header {
  return { ...identity, version: VERSIONS.written, typeId: typeIdOf(className) };
}

export class OctReader extends ByteReader {
  constructor(bytes: Uint8Array) {
    super(bytes, '.oct file');
  }

  bool(): boolean {
    return this.u8() !== 0;
  }

  string(): string {
    const size = this.u32();
    if (size > MAX_STRING_SIZE) throw new KilnError('the .oct file is damaged: a name is too long');
    return this.text(size);
  }

  /** A file from before UUIDs gets the one that its name gives. */
  header(): Header {
    if (this.u32() !== MAGIC) throw new KilnError('the file is not a Polyphase asset');
    const [version, typeId] = [this.u32(), this.u32()];
    this.skip(1);
    const uuid = version >= VERSIONS.uuid ? this.bigU64() : 0n;
    const name = this.string();
    return { version, typeId, name, uuid: uuid ? uuid.toString(16).padStart(16, '0') : identityOf(name).uuid };
  }
}

/** Little-endian on every platform. */
export class OctWriter extends ByteWriter {
  bool(value: boolean): this {
    return this.u8(Number(value));
  }

  string(value: string): this {
    const size = Buffer.byteLength(value);
    if (size > MAX_STRING_SIZE) throw new KilnError(`a name is over the ${MAX_STRING_SIZE} bytes that Polyphase reads`);
    return this.u32(size).text(value);
  }

  floats(values: Iterable<number>): this {
    for (const value of values) this.f32(value);
    return this;
  }

  /** A size, then the bytes. */
  block(bytes: Uint8Array): this {
    return this.u32(bytes.length).bytes(bytes);
  }

  /** By name alone, which finds the asset whether Kiln or the editor made it. An empty name is no asset. */
  reference(name = ''): this {
    return this.u8(0).string(name);
  }

  header({ version, typeId, uuid, name }: Header): this {
    this.u32(MAGIC).u32(version).u32(typeId).bool(false);
    if (version >= VERSIONS.uuid) this.u64(BigInt(`0x${uuid}`));
    return this.string(name);
  }
}
