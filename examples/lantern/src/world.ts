export const WIDTH = 960;
export const HEIGHT = 540;
export const LANTERN_X = 220;

const CEILING = 40;
const FLOOR = 470;
const REACH = { firefly: 44, cloud: 66 };
const SAFE_SECONDS = 1.5;

export type Rules = Record<'lives' | 'lift' | 'gravity' | 'speed' | 'speedPerFirefly' | 'spacing', number>;

interface Thing {
  kind: keyof typeof REACH;
  x: number;
  y: number;
}

export interface World {
  y: number;
  fall: number;
  distance: number;
  /** Where the next wave begins. */
  frontier: number;
  things: Thing[];
  score: number;
  lives: number;
  /** Seconds for which clouds do no harm. */
  safe: number;
}

/** A line of fireflies, with a rain cloud on the other side of the sky. */
function wave(x: number, y: number): Thing[] {
  const fireflies = [0, 1, 2].map((step): Thing => ({ kind: 'firefly', x: x + step * 52, y: y - (step % 2) * 22 }));
  return [...fireflies, { kind: 'cloud', x: x + 190, y: y < HEIGHT / 2 ? y + 170 : y - 170 }];
}

export function createWorld({ lives }: Rules): World {
  const y = HEIGHT / 2;
  return { y, fall: 0, distance: 0, frontier: WIDTH + 100, things: wave(520, y + 40), score: 0, lives, safe: 0 };
}

/** Moves the world on, and returns the kinds of thing that the lantern touched. */
export function advance(world: World, rules: Rules, seconds: number, rising: boolean): Thing['kind'][] {
  world.fall = (world.fall + (rising ? -rules.lift : rules.gravity) * seconds) * Math.exp(-2 * seconds);
  world.y = Math.max(CEILING, Math.min(FLOOR, world.y + world.fall * seconds));
  world.distance += (rules.speed + world.score * rules.speedPerFirefly) * seconds;
  world.safe = Math.max(0, world.safe - seconds);
  for (; world.frontier < world.distance + WIDTH + 100; world.frontier += rules.spacing) {
    world.things.push(...wave(world.frontier, 90 + Math.random() * (FLOOR - 110)));
  }

  const touched = world.things.filter(
    ({ kind, x, y }) =>
      Math.hypot(x - world.distance - LANTERN_X, y - world.y) < REACH[kind] && (kind === 'firefly' || !world.safe),
  );
  for (const { kind } of touched) {
    if (kind === 'firefly') world.score++;
    else Object.assign(world, { lives: world.lives - 1, safe: SAFE_SECONDS });
  }
  const isGone = (thing: Thing) =>
    thing.x < world.distance - 100 || (thing.kind === 'firefly' && touched.includes(thing));
  world.things = world.things.filter((thing) => !isGone(thing));
  return touched.map(({ kind }) => kind);
}
