import { chmodSync } from 'node:fs';
import { delimiter } from 'node:path';
import { expect, test } from 'vitest';
import { unwrapContent } from '../../../src/pack/static-content.ts';
import { bare3dsx, openInRomfs, split3dsx } from '../../support/consoles.js';
import { createPolyphase, octFile } from '../../support/polyphase.js';
import { runTool } from '../../support/system.js';

const STANDALONE = 'Polyphase/Standalone';
const PROGRAM = Buffer.alloc(2000, 'program');
const WINDOWS_PROGRAM = Buffer.concat([Buffer.from(`MZ${'\0'.repeat(58)}@\0\0\0PE\0\0`), PROGRAM]);

/** A tool that records how it was called, and what `Makefile_TEMP` then held, and writes `product`. */
function standIn(game, tool, product, bytes = PROGRAM) {
  const path = tool.includes('/') ? tool : `tools/${tool}`;
  const script = `#!${process.execPath}
const fs = require('node:fs');
const makefile = fs.existsSync('Makefile_TEMP') ? fs.readFileSync('Makefile_TEMP', 'utf8') : undefined;
const call = { args: process.argv.slice(2), cwd: process.cwd(), makefile, devkit: process.env.DEVKITPPC };
fs.writeFileSync(__filename + '.json', JSON.stringify(call));
const product = ${JSON.stringify(product ? game.path(product) : '')};
if (product) fs.mkdirSync(require('node:path').dirname(product), { recursive: true });
if (product) fs.copyFileSync(__filename + '.product', product);`;
  game.write({ [path]: script, [`${path}.product`]: bytes });
  chmodSync(game.path(path), 0o755);
  game.env.PATH = `${game.path('tools')}${delimiter}${process.env.PATH}`;
  return () => (game.exists(`${path}.json`) ? JSON.parse(game.read(`${path}.json`)) : undefined);
}

const READER = String.raw`
#include <stdio.h>
#include "EmbeddedAssets.h"
#include "EmbeddedScripts.h"
static EmbeddedFile *raw;
static uint32_t rawCount = 99;
void SYS_RegisterEmbeddedRawAssets(EmbeddedFile *table, uint32_t count) { raw = table; rawCount = count; }
static void show(const char *kind, EmbeddedFile *files, uint32_t count) {
  for (; count--; files++) {
    printf("%s %s %d\t", kind, files->mName, files->mEngine);
    for (uint32_t at = 0; at < files->mSize; at++) printf("%02x", (unsigned char)files->mData[at]);
    puts("");
  }
}
int main() {
  EmbeddedFile config = {"ini", gEmbeddedConfig_Data, gEmbeddedConfig_Size, false};
  show("asset", gEmbeddedAssets, gNumEmbeddedAssets);
  show("script", gEmbeddedScripts, gNumEmbeddedScripts);
  show("raw", raw, rawCount);
  show("config", &config, 1);
}`;

test.each([
  ['incbin', false],
  ['bytes', true],
])('the generated C++ compiles and reads its content back (%s, static: %s)', (embedding, isStatic) => {
  const odd = octFile('Scene', 'Odd', 3, [Buffer.from(Array.from({ length: 256 }, (_, byte) => byte))]);
  const game = createPolyphase({
    'kiln.toml': `[pipeline]\nengine = "polyphase"\n[package]\nembedding = "${embedding}"\n[polyphase]\nstatic_content = ${isStatic}`,
    'Config.ini': 'Project=Game\nTitle="Zoë" \\ ??/\n',
    "Assets/2 Zoë's-%s.oct": odd,
    'Assets/ui/menu.css': 'body {}',
    'Assets/ui/menu.css.meta': '{"embed": true}',
    'Scripts/EngineStartup.lua': 'print("ours")',
    'Source/Main.cpp': READER,
    'Polyphase/Engine/Source/EmbeddedFile.h':
      '#pragma once\n#include <stdint.h>\nstruct EmbeddedFile { const char *mName; const char *mData; uint32_t mSize; bool mEngine; };',
    Makefile_Linux_Game:
      'all:\n\tmkdir -p Build/Linux\n\tg++ -g -std=c++11 -Wall -Werror -IGenerated -I../Engine/Source Source/Main.cpp Generated/*.cpp -o Build/Linux/Game.elf',
  });
  const contents = () => {
    const lines = runTool(game.path('Packaged/Linux/Game.elf'), []).trim().split('\n');
    return Object.fromEntries(
      lines.map((line) => line.split('\t')).map(([name, hex]) => [name, Buffer.from(hex, 'hex')]),
    );
  };
  expect(game.package('linux', '--embedded').stderr).toContain('Engine/Scripts/EngineStartup.lua is left out');
  const found = contents();
  const plain = (name) => (isStatic ? Buffer.from(unwrapContent(found[name])) : found[name]);
  expect(Object.keys(found).sort()).toEqual([
    ...[
      "asset 2 Zoë's-%s 0",
      'asset M_Allegro 1',
      'asset M_Default 1',
      'asset M_DefaultUnlit 1',
      'asset P_DefaultParticle 1',
      'asset SC_Level 0',
      'asset T_White 1',
    ],
    ...['config ini 0', 'raw Assets/ui/menu.css 0', 'script EngineStartup 0', 'script LuaPanda 0', 'script Player 0'],
  ]);
  expect(plain("asset 2 Zoë's-%s 0")).toEqual(odd);
  expect([plain('script EngineStartup 0'), plain('raw Assets/ui/menu.css 0')].map(String)).toEqual([
    'print("ours")',
    'body {}',
  ]);
  expect(found['config ini 0']).toEqual(game.read('Config.ini'));
  expect(game.read('Packaged/Linux/Game.elf').includes('.debug_info')).toBe(false);
  expect(game.exists('Makefile_TEMP')).toBe(false);

  game.package('linux');
  expect(Object.keys(contents())).toEqual(['config ini 0']);
});

test('a game of scripts reuses the prebuilt program, unless it is headless or embedded', () => {
  const prebuilt = `${STANDALONE}/Build/Linux/Polyphase.elf`;
  const game = createPolyphase({ [prebuilt]: 'prebuilt', [`${STANDALONE}/Makefile_Linux_Game`]: '../Engine' });
  const make = standIn(game, 'make', prebuilt);
  const strip = standIn(game, 'strip');
  game.package('linux');
  expect([String(game.read('Packaged/Linux/Game.elf')), make()]).toEqual(['prebuilt', undefined]);

  for (const line of ['-headless -project Game.octp -build Linux', 'package --target linux --embedded']) {
    game.remove('Packaged');
    expect(game.kiln(...line.split(' ')).status).toBe(0);
    expect(game.read('Packaged/Linux/Game.elf')).toEqual(PROGRAM);
    expect(String(game.read(prebuilt))).toBe('prebuilt');
  }
  expect(make()).toMatchObject({
    args: ['-f', 'Makefile_TEMP', '-j', expect.any(String), '-C', game.path(STANDALONE)],
    makefile: '../Engine',
  });
  expect(strip().args[0]).toBe('--strip-debug');

  standIn(game, 'make');
  expect(game.tryPackage('linux', '--headless')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('did not make'),
  });
  expect([game.read('Packaged/Linux/Game.elf'), String(game.read(prebuilt))]).toEqual([PROGRAM, 'prebuilt']);
});

test.each([
  ['gamecube', 'GCN', 'GameCube'],
  ['wii', 'Wii', 'Wii'],
])('%s is built by make with devkitPro, and launched', (target, suffix, folder) => {
  const game = createPolyphase({
    [`Makefile_${suffix}`]: 'include $(DEVKITPPC)/rules\nA = $(CURDIR)/../Engine/x ../External/y',
  });
  const make = standIn(game, 'make', `Build/${suffix}/Game.dol`);
  const dolphin = standIn(game, 'loader');
  game.write({ 'kiln.toml': '[pipeline]\nengine = "polyphase"\n[package]\nlauncher = ["loader", "--fast"]' });
  Object.assign(game.env, { DEVKITPRO: '', DEVKITPPC: '' });
  expect(game.tryPackage(target).stderr).toContain(`install devkitPro's ${target}-dev`);

  game.env.DEVKITPRO = '/kits';
  expect(game.kiln('run', '--target', target).status).toBe(0);
  const engine = game.path('Polyphase');
  expect(make()).toMatchObject({
    cwd: game.root,
    devkit: '/kits/devkitPPC',
    makefile: `include $(DEVKITPPC)/rules\nA = ${engine}/Engine/x ${engine}/External/y`,
  });
  expect(dolphin().args).toEqual(['--fast', game.path(`Packaged/${folder}/Game.dol`)]);
});

test('the 3DS makefile gets the title, and an embedded game gets its RomFS even from one that adds none', () => {
  const game = createPolyphase({
    'Game.octp': 'name=Go $(x) #1',
    [`${STANDALONE}/Makefile_3DS`]: 'APP_TITLE := PolyphaseApp\n-f $(CURDIR)/Makefile_3DS',
  });
  const make = standIn(game, 'make', `${STANDALONE}/Build/3DS/Polyphase.3dsx`, bare3dsx(2000));
  game.package('3ds', '--embedded');
  expect(make().makefile).toBe('APP_TITLE := Go (x) 1\n-f $(CURDIR)/Makefile_TEMP');
  const { romfs } = split3dsx(game.read('Packaged/3DS/Go $(x) #1.3dsx'));
  expect(openInRomfs(romfs, 'Go $(x) #1/Scripts/Player.lua')).toEqual(game.read('Scripts/Player.lua'));
});

test('Windows is built by devenv, in the Steam configuration for Steam', () => {
  const game = createPolyphase({ 'Polyphase/External/Steam/redistributable_bin/win64/steam_api64.dll': 'steam' });
  const devenv = standIn(game, 'devenv', `${STANDALONE}/Build/Windows/x64/ReleaseSteam/Polyphase.exe`, WINDOWS_PROGRAM);
  expect(game.kiln('-headless', '-project', '.', '-build', 'Windows', '-packageForSteam').status).toBe(0);
  expect(devenv().args).toEqual([
    game.path('Polyphase/Polyphase.sln'),
    '/Build',
    'ReleaseSteam|x64',
    '/Project',
    'Standalone',
  ]);
  expect(['steam_appid.txt', 'steam_api64.dll'].map((name) => String(game.read(`Packaged/Windows/${name}`)))).toEqual([
    '480',
    'steam',
  ]);

  game.write({ 'Game.octp': 'name=Game\nsolution=Code\\Game.sln', 'Game.vcxproj': '' });
  standIn(game, 'devenv', 'Build/Windows/x64/Release/Game.exe');
  expect(game.tryPackage('windows').stderr).toContain('not a windows program');
  standIn(game, 'devenv', 'Build/Windows/x64/Release/Game.exe', WINDOWS_PROGRAM);
  game.package('windows');
  expect(devenv().args).toEqual([game.path('Code/Game.sln'), '/Build', 'Release|x64', '/Project', 'Game']);
  expect(game.exists('Packaged/Windows/steam_appid.txt')).toBe(false);
});

test('Android is built by Gradle, with the scripts among its assets even when embedded', () => {
  const game = createPolyphase({}, { platform: 2, embedded: true });
  const gradle = standIn(
    game,
    `${STANDALONE}/Android/gradlew`,
    `${STANDALONE}/Android/app/build/outputs/apk/release/standalone-release.apk`,
  );
  game.package('android');
  expect(gradle()).toMatchObject({ args: ['assembleRelease'], cwd: game.path(`${STANDALONE}/Android`) });
  expect(game.files(`${STANDALONE}/Android/app/src/main/assets`)).toContain('Game/Scripts/Player.lua');
  expect(game.read('Packaged/Android/Game.apk')).toEqual(PROGRAM);
});

test('a Docker profile runs make in the image, and a native addon is refused by name', () => {
  const game = createPolyphase({ Makefile_Wii: '' }, { platform: 4, useDocker: true });
  const docker = standIn(game, 'docker', 'Build/Wii/Game.dol');
  game.package('wii');
  expect(docker().args.join(' ')).toContain(
    `-v ${game.root}:/kiln/project polyphase-engine/polyphase-engine-linux:dev make -C /kiln/project`,
  );
  game.write({ 'Packages/video/package.json': '{"native": {}}' });
  expect(game.tryPackage('wii').stderr).toMatch(/video.package\.json: Kiln does not compile native addons/);
});
