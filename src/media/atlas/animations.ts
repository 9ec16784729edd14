const NUMBERED = /^(.*?)[-_ ./(]*(\d+)\)?\.\w+$/;

/**
 * Groups numbered frames, in numeric order: `run_2.png` and `run_10.png` are `run`, as are `run/0.png` and `run/1.png`.
 * Frames named by a number alone form the animation `unnamed`.
 */
export function findAnimations(frames: readonly string[], unnamed: string): Map<string, string[]> {
  const series = new Map<string, { frame: string; number: number }[]>();
  for (const frame of frames) {
    const match = NUMBERED.exec(frame);
    if (!match) continue;
    const name = match[1] || unnamed;
    const members = series.get(name) ?? [];
    members.push({ frame, number: Number(match[2]) });
    series.set(name, members);
  }
  return new Map(
    [...series]
      .filter(([, members]) => members.length > 1)
      .map(([name, members]) => [name, members.sort((a, b) => a.number - b.number).map(({ frame }) => frame)]),
  );
}
