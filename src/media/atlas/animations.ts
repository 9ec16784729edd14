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
    series.getOrInsert(match[1] || unnamed, []).push({ frame, number: Number(match[2]) });
  }
  return new Map(
    [...series]
      .filter(([, members]) => members.length > 1)
      .map(([name, members]) => [name, members.sort((a, b) => a.number - b.number).map(({ frame }) => frame)]),
  );
}
