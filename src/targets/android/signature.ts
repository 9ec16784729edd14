// APK Signature Scheme v2: a block between the zip's entries and its central directory.
import { createHash, sign } from 'node:crypto';
import { ByteWriter } from '../../base/bytes.ts';
import type { SigningKey } from './keystore.ts';

const SCHEME_V2 = 0x7109871a;
const RSA_PKCS1_SHA256 = 0x0103;
const MAGIC = 'APK Sig Block 42';
const PIECE_SIZE = 1 << 20;
const PREFIXES = { piece: 0xa5, whole: 0x5a };
const END_RECORD_SIZE = 22;
const DIRECTORY_OFFSET_FIELD = 16;

const u32 = (value: number) => new ByteWriter().u32(value).finish();

/** The parts, joined, behind their length. */
function sized(...parts: Uint8Array[]): Buffer {
  const body = Buffer.concat(parts);
  return Buffer.concat([u32(body.length), body]);
}

function digest(prefix: number, count: number, data: Uint8Array): Buffer {
  return createHash('sha256').update(Uint8Array.of(prefix)).update(u32(count)).update(data).digest();
}

function contentDigest(sections: Uint8Array[]): Buffer {
  const pieces: Buffer[] = [];
  for (const section of sections) {
    for (let at = 0; at < section.length; at += PIECE_SIZE) {
      const piece = section.subarray(at, at + PIECE_SIZE);
      pieces.push(digest(PREFIXES.piece, piece.length, piece));
    }
  }
  return digest(PREFIXES.whole, pieces.length, Buffer.concat(pieces));
}

/** `zip` has no comment and no 64-bit records. */
export function signApk(zip: Buffer, { privateKey, certificate }: SigningKey): Buffer {
  const end = Buffer.from(zip.subarray(-END_RECORD_SIZE));
  const directoryOffset = end.readUInt32LE(DIRECTORY_OFFSET_FIELD);
  const entries = zip.subarray(0, directoryOffset);
  const directory = zip.subarray(directoryOffset, -END_RECORD_SIZE);

  const byAlgorithm = (bytes: Uint8Array) => sized(sized(u32(RSA_PKCS1_SHA256), sized(bytes)));
  const attributes = sized();
  const signed = [byAlgorithm(contentDigest([entries, directory, end])), sized(sized(certificate.raw)), attributes];
  const signature = byAlgorithm(sign('sha256', Buffer.concat(signed), privateKey));
  const publicKey = sized(certificate.publicKey.export({ type: 'spki', format: 'der' }));
  const signers = sized(sized(sized(...signed), signature, publicKey));

  const pair = new ByteWriter()
    .u64(4 + signers.length)
    .u32(SCHEME_V2)
    .bytes(signers)
    .finish();
  const size = pair.length + 8 + MAGIC.length;
  const block = new ByteWriter().u64(size).bytes(pair).u64(size).text(MAGIC).finish();
  end.writeUInt32LE(directoryOffset + block.length, DIRECTORY_OFFSET_FIELD);
  return Buffer.concat([entries, block, directory, end]);
}
