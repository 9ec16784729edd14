import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { readJks } from '../../../src/targets/android/jks.ts';
import { createGame } from '../../support/packaging.js';
import { mutate, seeded } from '../../support/random.js';

const SITE = { 'main.js': '', 'assets/a.txt': 'a' };

test('a release needs the key and its password before anything is cooked', () => {
  const game = createGame({}, SITE);
  expect(game.tryPackage('android').stderr).toContain('a release APK needs your key');
  const keyed = createGame({ keystore: 'key.p12' }, { ...SITE, 'key.p12': 'not a keystore' });
  expect(keyed.tryPackage('android').stderr).toContain('key.p12: set KILN_KEYSTORE_PASSWORD');
  keyed.env.KILN_KEYSTORE_PASSWORD = 'hunter22';
  const { stderr } = keyed.tryPackage('android');
  expect(stderr).toContain('key.p12: the keystore cannot be used');
  expect(stderr).not.toContain('hunter22');
  expect([game.exists('build'), keyed.exists('build')]).toEqual([false, false]);
});

test('a damaged JKS with a right checksum is read or refused by name', () => {
  const sealed = (body) =>
    Buffer.concat([body, createHash('sha1').update('\0pMighty Aphrodite').update(body).digest()]);
  const entry = '00000001 0001 61 0000000000000000 00000002 3000 00000001 0005 582e353039 00000002 3000';
  const body = Buffer.from(`feedfeed 00000002 00000001 ${entry}`.replaceAll(' ', ''), 'hex');
  expect([...readJks(sealed(body), 'p', 'p').keys()]).toEqual(['a']);
  const random = seeded(1);
  for (let round = 0; round < 500; round++) {
    try {
      readJks(sealed(mutate(body, random)), 'p', 'p');
    } catch (error) {
      expect(error.message).toBe('the keystore ends early');
    }
  }
});
