import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readTpl } from '../../support/consoles.js';
import { createPolyphase, readOct } from '../../support/polyphase.js';
import { shared } from '../../support/system.js';

const NAMES = ['M_Demo_Checker_Red', 'M_SkyboxDay', 'SC_Demo_PlayerLauncher', 'SkyDayGradient'];
const original = (name) => readFileSync(shared(`reference/polyphase/${name}.oct`));

test("the editor's own files are packaged, and its texture is cooked for each platform", () => {
  const game = createPolyphase(Object.fromEntries(NAMES.map((name) => [`Assets/${name}.oct`, original(name)])));
  game.stage('linux');
  const packaged = (name) => game.read(`Packaged/Linux/Game/Assets/${name}.oct`);
  for (const name of NAMES.slice(0, 3)) expect(packaged(name), name).toEqual(original(name));
  const texture = readOct(original('SkyDayGradient'));
  // Its downsample factor is 4.
  const size = { width: texture.width / 8, height: texture.height / 8 };
  expect(readOct(packaged('SkyDayGradient'))).toMatchObject({ ...size, uuid: texture.uuid, wrap: texture.wrap });
  const registry = String(game.read('Packaged/Linux/Game/AssetRegistry.txt'));
  expect(registry).toContain(`Texture,Game/Assets/SkyDayGradient.oct,${texture.uuid.toString(16).padStart(16, '0')}\n`);
  expect(registry).toContain('MaterialLite,Game/Assets/M_SkyboxDay.oct,');

  game.stage('gamecube');
  const { file } = readOct(game.read('Packaged/GameCube/Game/Assets/SkyDayGradient.oct'), true);
  expect(readTpl(file)).toMatchObject(size);
});
