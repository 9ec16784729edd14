import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openPage, serveFolder } from '../../support/browser.js';
import { AWKWARD_FILE_NAME, AWKWARD_NAME, copyExample, createGame, packageTable } from '../../support/packaging.js';
import { REPOSITORY, temporaryFolder } from '../../support/project.js';
import { runTool } from '../../support/system.js';

const SITE = { 'main.js': '', 'assets/a.txt': 'a' };

function addKey(game, type, alias, keyPassword = 'store-secret') {
  const store = [
    '-keystore',
    'release.keys',
    '-storetype',
    type,
    '-storepass',
    'store-secret',
    '-keypass',
    keyPassword,
  ];
  const key = ['-alias', alias, '-keyalg', 'RSA', '-keysize', '2048', '-dname', `CN=${alias}`];
  runTool('keytool', ['-genkeypair', ...store, ...key], { cwd: game.root });
  game.env.KILN_KEYSTORE_PASSWORD = 'store-secret';
}

const signer = (apk) => runTool('apksigner', ['verify', '--print-certs', apk]).match(/DN: (.*)/)[1];

function standIn(game, path, script = '') {
  game.write({ [path]: `#!/bin/sh\nprintf '%s\\n' "$@" >> "${game.path('recorded')}"\n${script}` });
  chmodSync(game.path(path), 0o755);
}

test('a release APK is signed, aligned, described, the same each time, and holds the playable game', async () => {
  const game = copyExample('lantern');
  const settings = 'keystore = "release.keys"\nversion = "1.2"\nversion_code = 7\npermissions = ["VIBRATE"]\n';
  const config = game
    .read('kiln.toml')
    .toString()
    .replace('"Lantern"', () => JSON.stringify(AWKWARD_NAME));
  game.write({ 'kiln.toml': config + settings });
  addKey(game, 'PKCS12', 'studio');
  const { product, files } = game.package('android');
  expect(files).toEqual([`${AWKWARD_FILE_NAME}.apk`]);
  expect(signer(product)).toBe('CN=studio');
  runTool('zipalign', ['-c', '-p', '4', product]);

  for (const tool of ['aapt', 'aapt2']) {
    const badging = runTool(tool, ['dump', 'badging', product]);
    expect(badging).toContain("package: name='org.example.lantern' versionCode='7' versionName='1.2'");
    expect(badging).toContain(`application-label:'${AWKWARD_NAME.replace(/["\\]/g, '\\$&')}'`);
    expect(badging).toContain("icon='res/mipmap/icon.png'");
    expect(badging).toContain("launchable-activity: name='kiln.shell.GameActivity'");
    expect(badging).toMatch(/targetSdkVersion:'35'.*android\.permission\.VIBRATE.*screen\.landscape/s);
    expect(badging).not.toContain('debuggable');
  }

  const first = readFileSync(product);
  for (const folder of ['.kiln', 'build', 'dist']) game.remove(folder);
  expect(readFileSync(game.package('android').product).equals(first)).toBe(true);

  runTool('unzip', ['-q', product, '-d', game.path('apk')]);
  expect(runTool('dexdump', ['-c', game.path('apk/classes.dex')])).toContain('Checksum verified');
  const page = await openPage();
  await page.goto(await serveFolder(game.path('apk/assets')));
  await page.waitForSelector('[data-ready]');
  expect(page.errors).toEqual([]);
});

test('a JKS keystore works, by alias and with a password for the key', () => {
  const game = createGame(
    { keystore: 'release.keys' },
    { ...SITE, 'assets/large.bin': readFileSync(process.execPath).subarray(0, 6e6) },
  );
  addKey(game, 'JKS', 'old');
  addKey(game, 'JKS', 'upload', 'key-secret');
  expect(game.tryPackage('android').stderr).toMatch(/key_alias to one of its keys: (old, upload|upload, old)/);
  game.write({ 'kiln.toml': packageTable({ keystore: 'release.keys', key_alias: 'Upload' }) });
  expect(game.tryPackage('android').stderr).toContain('set KILN_KEY_PASSWORD');
  game.env.KILN_KEY_PASSWORD = 'key-secret';
  expect(signer(game.package('android').product)).toBe('CN=upload');
  game.env.KILN_KEYSTORE_PASSWORD = 'wrong';
  expect(game.tryPackage('android').stderr).toContain('the password is wrong');
});

test('run signs with the debug key, then installs and starts through adb', () => {
  const game = createGame({ name: 'My Game' }, SITE);
  standIn(game, 'sdk/platform-tools/adb');
  game.env.ANDROID_HOME = game.path('sdk');
  expect(game.kiln('run', '--target', 'android').status).toBe(0);
  const apk = game.path('dist/android/My Game.apk');
  expect(game.read('recorded').toString()).toContain(`install\n-r\n${apk}\nshell\nmonkey\n-p\ngame.kiln.mygame\n`);
  expect(signer(apk)).toBe('CN=Android Debug');
  expect(runTool('aapt', ['dump', 'badging', apk])).toContain('application-debuggable');
});

test("assets are staged into a Gradle project beside the user's own, and its APK is taken", () => {
  const game = createGame(
    { name: 'Game', gradle_dir: 'android' },
    { 'assets/a.txt': 'a', 'android/app/src/main/assets/mine.txt': 'm' },
  );
  const outputs = 'app/build/outputs/apk/release';
  standIn(game, 'android/gradlew', `mkdir -p ${outputs} && ls app/src/main/assets > ${outputs}/app-release.apk`);
  const { product } = game.package('android');
  expect(game.read('recorded').toString()).toBe('assembleRelease\n');
  expect(readFileSync(product, 'utf8')).toBe('assets.kpak\nmine.txt\n');
});

test('the shipped classes.dex is what its sources assemble to', () => {
  const cwd = join(REPOSITORY, 'templates/android');
  const output = join(temporaryFolder(), 'classes.dex');
  runTool('smali', ['assemble', '--api', '24', '-j', '1', '-o', output, 'AssetClient.smali', 'GameActivity.smali'], {
    cwd,
  });
  expect(readFileSync(output).equals(readFileSync(join(cwd, 'classes.dex')))).toBe(true);
});
