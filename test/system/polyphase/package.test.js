import { expect, test } from 'vitest';
import { translatePolyphaseArguments } from '../../../src/cli/polyphase-arguments.ts';
import { snapshot } from '../../support/packaging.js';
import { createPolyphase, octFile, SECRET } from '../../support/polyphase.js';

const CONTENT = [
  'Engine/Assets/Materials/M_Allegro.oct',
  ...['Engine/Assets/Materials/M_Default.oct', 'Engine/Assets/Materials/M_DefaultUnlit.oct'],
  'Engine/Assets/Particles/P_DefaultParticle.oct',
  ...['Engine/Assets/Textures/T_White.oct', 'Engine/Scripts/EngineStartup.lua'],
  ...['Game/AssetRegistry.txt', 'Game/Assets/SC_Level.oct', 'Game/Scripts/Player.lua'],
];
const PROJECT_FILES = ['Config.ini', 'Game.octp', 'Game/Config.ini', 'Game/Game.octp'];
const SHADER = 'Engine/Shaders/GLSL/bin/Flat.frag';
const DEBUGGER = 'Engine/Scripts/LuaPanda.lua';
const STATIC = { embedded: false, staticContent: true };

const plainIn = (game, folder) => game.files(folder).filter((path) => game.read(`${folder}/${path}`).includes(SECRET));

test('each platform gets its folder, with shaders off the consoles and LuaPanda on the desktop alone', () => {
  const game = createPolyphase();
  const extras = {
    Windows: [SHADER, DEBUGGER],
    Linux: [SHADER, DEBUGGER],
    Android: [SHADER],
    GameCube: [],
    Wii: [],
    '3DS': [],
  };
  for (const [folder, own] of Object.entries(extras)) {
    game.stage(folder.toLowerCase());
    expect(game.files(`Packaged/${folder}`), folder).toEqual([...CONTENT, ...PROJECT_FILES, ...own].sort());
  }
  expect(game.read(`Packaged/Linux/${SHADER}`).readUInt32LE()).toBe(0x07230203);
  expect(String(game.read('Packaged/Wii/Game/AssetRegistry.txt')).split('\n').slice(4)).toEqual([
    'Texture,Engine/Assets/Textures/T_White.oct,0000000000000001',
    'Scene,Game/Assets/SC_Level.oct,0000000000000002',
    '',
  ]);
  expect(game.files('Generated')).toEqual([
    'EmbeddedAssets.cpp',
    'EmbeddedAssets.h',
    'EmbeddedScripts.cpp',
    'EmbeddedScripts.h',
  ]);
  expect(game.files('Polyphase/Standalone/Generated')).toEqual(game.files('Generated'));
  expect(game.files('Polyphase/Standalone/Android/app/src/main/assets')).toEqual(game.files('Packaged/Android'));
});

test("sidecars choose platforms, addons' files ship, and a deleted source leaves package and registry", () => {
  const game = createPolyphase({
    'Assets/SC_Level.oct.meta': '\ufeff{"platforms": ["N3DS", "Windos"]}',
    'Assets/Gone.oct': octFile('Scene', 'Gone', 3, []),
    'Packages/hud/Scripts/Hud.lua': '',
    'Packages/hud/Shaders/glow.frag': 'as it is',
    'Packages/hud/README.md': '',
  });
  expect(game.stage('3ds').stderr).toContain('did you mean "Windows"?');
  game.stage('wii');
  game.remove('Assets/Gone.oct');
  game.stage('wii');
  expect(game.files('Packaged/3DS/Game/Assets')).toEqual(['Gone.oct', 'SC_Level.oct']);
  expect(game.files('Packaged/Wii/Game/Assets')).toEqual([]);
  expect(String(game.read('Packaged/Wii/Game/AssetRegistry.txt'))).not.toContain('Game/');
  expect(game.files('Packaged/Wii/Game/Packages')).toEqual(['hud/Scripts/Hud.lua', 'hud/Shaders/glow.frag']);
});

test.each([
  ['Assets/b/SC_Level.oct', octFile('Scene', 'SC_Level', 3, []), 'have one name'],
  ['Assets/Copy.oct', octFile('Scene', 'Copy', 2, []), 'have one UUID'],
  ['Assets/a,b.oct', octFile('Scene', 'a,b', 3, []), 'with no comma'],
  ['Assets/Quest.oct', octFile(0x05738a74, 'Quest', 3, []), 'add it to classes'],
])('%s, which a registry cannot hold, fails wherever the game depends on one', (path, bytes, cause) => {
  const game = createPolyphase({ [path]: bytes });
  expect(game.stage('linux').stderr).toContain(cause);
  expect(game.refusal('linux', '--embedded')).toContain(cause);
  expect(game.refusal('wii')).toContain(cause);
});

test('Static Content hides assets, scripts and the registry, with the same bytes anywhere', () => {
  const [game, twin] = [0, 1].map(() => createPolyphase({}, { platform: 4, ...STATIC }));
  for (const each of [game, twin]) each.stage('wii');
  const wrapped = game.files('Packaged/Wii').filter((path) => game.read(`Packaged/Wii/${path}`).includes('PLYOBF'));
  expect(wrapped).toEqual(CONTENT);
  expect(plainIn(game, 'Packaged/Wii')).toEqual([]);
  expect(snapshot(twin.path('Packaged'))).toEqual(snapshot(game.path('Packaged')));
});

test('Content.pak replaces the loose files of the last package, and info, verify and extract read it', () => {
  const game = createPolyphase({ 'Assets/ui.css': 'raw' });
  game.stage('linux');
  const loose = snapshot(game.path('Packaged/Linux'));
  game.write({
    'Settings/BuildProfiles.json': JSON.stringify({ profiles: [{ platform: 1, ...STATIC, contentPak: true }] }),
  });
  expect(game.stage('linux').stderr).toContain('does not cover raw files, such as Game/Assets/ui.css');
  expect(game.files('Packaged/Linux')).toEqual(['Config.ini', 'Content.pak', 'Game/Assets/ui.css', 'Game/Config.ini']);

  const pak = 'Packaged/Linux/Content.pak';
  expect(game.read(pak).includes('Player')).toBe(false);
  expect(game.kiln('info', pak).stdout).toContain('Game/Scripts/Player.lua');
  expect([game.kiln('verify', pak).status, game.kiln('extract', pak, '-o', 'out').status]).toEqual([0, 0]);
  expect(game.files('out')).toEqual([...CONTENT, SHADER, DEBUGGER, 'Game.octp', 'Game/Game.octp'].sort());
  expect(loose).toMatchObject(snapshot(game.path('out')));

  game.write({ [pak]: game.read(pak).fill(0, 60, 62) });
  expect(game.kiln('verify', pak)).toMatchObject({ status: 1, stderr: expect.stringContaining('checksum') });
});

test('embedded bytes carry no plain content under Static Content', () => {
  const files = { 'Assets/data.json': SECRET, 'Assets/data.json.meta': '{"embed": true}' };
  const game = createPolyphase(files, { platform: 3 });
  game.stage('gamecube');
  expect(plainIn(game, 'Generated')).toEqual(['EmbeddedAssets.cpp.bin', 'EmbeddedScripts.cpp.bin']);
  expect(game.files('Packaged/GameCube').filter((path) => /\.(lua|json)$/.test(path))).toEqual([]);

  game.write({
    'kiln.toml': '[pipeline]\nengine = "polyphase"\n[polyphase]\nstatic_content = true\ncontent_pak = true',
  });
  game.stage('gamecube');
  for (const folder of ['Generated', 'Polyphase/Standalone', 'Packaged']) expect(plainIn(game, folder)).toEqual([]);
  expect(game.read('Generated/EmbeddedScripts.cpp.bin').includes('PLYOBF')).toBe(true);
  expect(game.kiln('info', 'Packaged/GameCube/Content.pak').stdout).not.toMatch(/\.(oct|lua)\b/);
});

test.each([false, true])('on the 3DS embedded means RomFS, which is never plain either (pak: %s)', (contentPak) => {
  const game = createPolyphase({}, { platform: 5, embedded: true, staticContent: true, contentPak });
  game.stage('3ds');
  const romfs = 'Polyphase/Standalone/Intermediate/Romfs';
  expect(game.files(romfs)).toEqual(game.files('Packaged/3DS'));
  expect(contentPak ? game.kiln('info', `${romfs}/Content.pak`).stdout : game.files(romfs)).toContain(
    'Game/Scripts/Player.lua',
  );
  expect(plainIn(game, romfs)).toEqual([]);
  expect(String(game.read('Generated/EmbeddedAssets.cpp'))).toContain('gNumEmbeddedAssets = 0;');
  expect(String(game.read('Generated/EmbeddedScripts.cpp'))).toContain('gNumEmbeddedScripts = 0;');
  game.stage('3ds', '--no-embedded');
  expect(game.files(romfs)).toEqual([]);
});

test("the editor's last package is replaced, but plain files that it left are an error and are not deleted", () => {
  const left = { 'Packaged/Wii/Game/Scripts/Player.lua': 'old', 'Packaged/Wii/Game/Scripts/Cut.lua': SECRET };
  const game = createPolyphase(left, { platform: 4, ...STATIC });
  expect(game.refusal('wii')).toMatch(/Cut\.lua: .*would ship as plain content/);
  game.remove('Packaged/Wii/Game/Scripts/Cut.lua');
  game.stage('wii');
});

test('a build profile gives the platform, folder and flags', () => {
  const profiles = [
    { name: 'Desk', platform: 1 },
    { name: 'Wii Release', platform: 0, targetId: 'polyphase.wii', ...STATIC, outputDirectory: 'Out\\Wii' },
    { name: 'Dreamcast', platform: 1, targetId: 'addon.dreamcast' },
  ];
  const game = createPolyphase({ 'Settings/BuildProfiles.json': JSON.stringify({ profiles }) });
  expect(game.kiln('package', '--no-compile').status).toBe(0);
  expect(game.files('Packaged/Linux/Game/Scripts')).toEqual([]);
  expect(game.kiln('package', '--no-compile', '--profile', 'Wii Release').status).toBe(0);
  expect(game.read('Out/Wii/Game/Scripts/Player.lua').includes('PLYOBF')).toBe(true);
  expect(game.kiln('build', '--profile', 'Dreamcast').stderr).toContain('addon.dreamcast');
  game.write({ 'Settings/BuildProfiles.json': '{"profiles": [{"staticContent": "yes"}]}' });
  expect(game.refusal('wii')).toMatch(/BuildProfiles\.json: profiles\.0\.staticContent/);
});

test('a project file is read as Windows saves it, and a name that leaves the package is refused', () => {
  const game = createPolyphase({ 'Game.octp': '\ufeffname=Zoë Go\r\nassets=Assets\r\n' });
  game.stage('wii');
  expect(String(game.read('Packaged/Wii/Zoë Go/Zoë Go.octp'))).toBe('name=Zoë Go\nassets=Assets\n');
  game.write({ 'Game.octp': 'name=../x' });
  expect(game.refusal('wii')).toContain('"../x" cannot be');
});

test("the editor's command line is understood", () => {
  const translate = (line) => translatePolyphaseArguments(line.split(' ')).join(' ');
  expect(translate('-headless -project a.octp -build 3DS embedded')).toBe(
    'package --target 3ds --headless --config a.octp --embedded',
  );
  expect(translate('-build Windows -packageForSteam -v')).toBe('package --target steam -v --no-embedded');
  expect(translate('build -j 2')).toBe('build -j 2');
  expect(() => translate('-headless -build Wi')).toThrow('did you mean "Wii"?');
  expect(() => translate('-build Wii -project')).toThrow('-project needs a value');
});
