const HUES = new Map(
  Object.entries({ texture: 50, atlas: 95, mesh: 250, audio: 160, font: 340, shader: 300, data: 205 }),
);

/** A plugin's own type gets a hue from its name, so that it is the same in every report. */
export function colorOf(type: string): string {
  if (type === 'file') return 'oklch(0.76 0.015 250)';
  const hue = HUES.get(type) ?? [...type].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0);
  return `oklch(0.78 0.125 ${hue})`;
}
