import { createPrivateKey, generateKeyPairSync, type KeyObject, X509Certificate } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import forge from 'node-forge';
import { KilnError, messageOf } from '../../base/errors.ts';
import { configuredPath } from '../project-files.ts';
import type { Setup } from '../target.ts';
import { isJks, readJks } from './jks.ts';

export interface SigningKey {
  privateKey: KeyObject;
  certificate: X509Certificate;
}

const derOf = (value: forge.asn1.Asn1) => Buffer.from(forge.asn1.toDer(value).getBytes(), 'latin1');

function createDebugKey(): string {
  const pem = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs8', format: 'pem' });
  const key = forge.pki.privateKeyFromPem(pem.toString());
  const certificate = forge.pki.createCertificate();
  const name = [{ name: 'commonName', value: 'Android Debug' }];
  certificate.publicKey = forge.pki.setRsaPublicKey(key.n, key.e);
  certificate.serialNumber = '01';
  certificate.validity = { notBefore: new Date('2020-01-01'), notAfter: new Date('2120-01-01') };
  certificate.setSubject(name);
  certificate.setIssuer(name);
  certificate.sign(key, forge.md.sha256.create());
  return pem + forge.pki.certificateToPem(certificate);
}

/** One for each user, as with Android's own tools: a device takes an update only if the same key signed it. */
function debugKey(): SigningKey {
  const file = join(process.env.ANDROID_USER_HOME ?? join(homedir(), '.android'), 'kiln-debug.pem');
  if (!existsSync(file)) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, createDebugKey(), { mode: 0o600 });
  }
  try {
    const pem = readFileSync(file);
    return { privateKey: createPrivateKey(pem), certificate: new X509Certificate(pem) };
  } catch (cause) {
    throw new KilnError('the debug key cannot be read; delete it to get a new one', { file, cause });
  }
}

function readPkcs12(bytes: Buffer, password: string): Map<string, () => SigningKey> {
  const store = forge.pkcs12.pkcs12FromAsn1(forge.asn1.fromDer(bytes.toString('latin1')), password);
  const bags = store.safeContents.flatMap(({ safeBags }) => safeBags);
  const certificates = bags.flatMap(({ cert }) =>
    cert ? [new X509Certificate(derOf(forge.pki.certificateToAsn1(cert)))] : [],
  );
  const open = (key: forge.pki.PrivateKey | undefined) => {
    if (!key) throw new KilnError('only RSA keys are supported');
    const privateKey = createPrivateKey(forge.pki.privateKeyToPem(key));
    const certificate = certificates.find((candidate) => candidate.checkPrivateKey(privateKey));
    if (!certificate) throw new KilnError('the key has no certificate');
    return { privateKey, certificate };
  };
  const keys = bags.filter(({ type }) => type !== forge.pki.oids.certBag);
  return new Map(
    keys.map(({ key, attributes }, index) => [attributes.friendlyName?.[0] ?? `${index + 1}`, () => open(key)]),
  );
}

/** Opens a PKCS #12 or JKS keystore. `alias` may be left out if it holds one key. */
function readKeystore(bytes: Buffer, alias: string | undefined, password: string, keyPassword = password) {
  const keys = [...(isJks(bytes) ? readJks(bytes, password, keyPassword) : readPkcs12(bytes, password))];
  const matching = keys.filter(([name]) => alias === undefined || name.toLowerCase() === alias.toLowerCase());
  if (matching.length !== 1) {
    throw new KilnError(
      `set [package] key_alias to one of its keys: ${keys.map(([name]) => name).join(', ') || 'it has none'}`,
    );
  }
  const key = matching[0][1]();
  if (key.privateKey.asymmetricKeyType !== 'rsa') throw new KilnError('only RSA keys are supported');
  return key;
}

/** The debug key under `--dev`, and otherwise the user's own. */
export function signingKey(setup: Setup): SigningKey {
  if (setup.dev) return debugKey();
  const { keystore, key_alias } = setup.config.package;
  if (!keystore) {
    const create = 'keytool -genkeypair -keystore release.p12 -alias game -keyalg RSA -validity 10000';
    throw new KilnError(
      `a release APK needs your key: set [package] keystore (make one with "${create}"), or pass --dev`,
    );
  }
  const bytes = readFileSync(configuredPath(setup, 'keystore', keystore));
  const { KILN_KEYSTORE_PASSWORD: password, KILN_KEY_PASSWORD: keyPassword } = process.env;
  if (password === undefined) throw new KilnError('set KILN_KEYSTORE_PASSWORD to its password', { file: keystore });
  try {
    return readKeystore(bytes, key_alias, password, keyPassword);
  } catch (cause) {
    throw new KilnError(`the keystore cannot be used: ${messageOf(cause)}`, { file: keystore, cause });
  }
}
