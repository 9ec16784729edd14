// Java's older keystore format, which many published apps' keys are still kept in.
import { createPrivateKey, hash, X509Certificate } from 'node:crypto';
import forge from 'node-forge';
import { ByteReader } from '../../base/bytes.ts';
import { KilnError } from '../../base/errors.ts';
import type { SigningKey } from './keystore.ts';

const MAGIC = 'feedfeed';
const PRIVATE_KEY_ENTRY = 1;
const SHA1_SIZE = 20;
const STORE_CHECK_TEXT = 'Mighty Aphrodite';

const sha1 = (...parts: Uint8Array[]) => hash('sha1', Buffer.concat(parts), 'buffer');
const utf16 = (password: string) => Buffer.from(password, 'utf16le').swap16();

export function isJks(bytes: Buffer): boolean {
  return bytes.toString('hex', 0, 4) === MAGIC;
}

/** A salt, the key XORed with a chain of hashes, and a hash of the key. */
function decryptKey(encryptedInfo: Uint8Array, password: string): Buffer {
  const [, data] = forge.asn1.fromDer(Buffer.from(encryptedInfo).toString('latin1')).value as forge.asn1.Asn1[];
  const bytes = Buffer.from(data.value as string, 'latin1');
  const key = bytes.subarray(SHA1_SIZE, -SHA1_SIZE);
  let pad: Uint8Array = bytes.subarray(0, SHA1_SIZE);
  for (let at = 0; at < key.length; at++) {
    if (at % SHA1_SIZE === 0) pad = sha1(utf16(password), pad);
    key[at] ^= pad[at % SHA1_SIZE];
  }
  if (sha1(utf16(password), key).equals(bytes.subarray(-SHA1_SIZE))) return key;
  throw new KilnError("the key's password is wrong; set KILN_KEY_PASSWORD");
}

/** By alias. Keys may have different passwords, so each is opened only when asked for. */
export function readJks(bytes: Buffer, storePassword: string, keyPassword: string): Map<string, () => SigningKey> {
  const body = bytes.subarray(0, -SHA1_SIZE);
  if (!sha1(utf16(storePassword), Buffer.from(STORE_CHECK_TEXT), body).equals(bytes.subarray(-SHA1_SIZE))) {
    throw new KilnError('the password is wrong, or the file is damaged');
  }
  const reader = new ByteReader(body, 'keystore', 'big').seek(8);
  const readCertificate = () => {
    reader.skip(reader.u16()); // Its type, "X.509".
    return reader.bytes(reader.u32());
  };
  const keys = new Map<string, () => SigningKey>();
  for (let count = reader.u32(); count > 0; count--) {
    const kind = reader.u32();
    const alias = reader.text(reader.u16());
    reader.skip(8); // When it was made.
    const encrypted = kind === PRIVATE_KEY_ENTRY ? reader.bytes(reader.u32()) : undefined;
    const chain: Uint8Array[] = [];
    for (let left = encrypted ? reader.u32() : 1; left > 0; left--) chain.push(readCertificate());
    if (!encrypted) continue;
    keys.set(alias, () => ({
      privateKey: createPrivateKey({ key: decryptKey(encrypted, keyPassword), format: 'der', type: 'pkcs8' }),
      certificate: new X509Certificate(chain[0]),
    }));
  }
  return keys;
}
