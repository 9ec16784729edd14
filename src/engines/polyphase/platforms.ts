/** Kiln's target names, in the order of the numbers in a build profile. */
export const PLATFORMS = ['windows', 'linux', 'android', 'gamecube', 'wii', '3ds'] as const;
export type Platform = (typeof PLATFORMS)[number];

/** As Polyphase spells them in folder names, sidecars and `-build`. */
export const PLATFORM_NAMES: Record<Platform, string> = {
  windows: 'Windows',
  linux: 'Linux',
  android: 'Android',
  gamecube: 'GameCube',
  wii: 'Wii',
  '3ds': '3DS',
};

/** Takes either spelling, in any letter case, and `N3DS`. */
export function platformNamed(name: string): Platform | undefined {
  const wanted = name.toLowerCase().replace(/^n3ds$/, '3ds');
  return PLATFORMS.find((platform) => platform === wanted);
}

export function isDesktop(platform: Platform): boolean {
  return platform === 'windows' || platform === 'linux';
}

export function isConsole(platform: Platform): platform is 'gamecube' | 'wii' | '3ds' {
  return !isDesktop(platform) && platform !== 'android';
}

/** `steam` is Windows with Steam's library. */
export function platformOfTarget(target: string): Platform | undefined {
  return target === 'steam' ? 'windows' : PLATFORMS.find((platform) => platform === target);
}
