import { draw } from './draw.ts';
import { play, rules } from './media.ts';
import { advance, createWorld } from './world.ts';

const score = document.querySelector('output') as HTMLOutputElement;
const NOTES = [1, 9 / 8, 5 / 4, 3 / 2, 5 / 3];

let world = createWorld(rules);
let banner: [string, string] | undefined = ['Lantern', 'Hold any key, or the screen, to rise'];
let rising = false;
let previous = 0;

function press(event: Event): void {
  rising = true;
  if (!banner || (event as KeyboardEvent).repeat) return;
  banner = undefined;
  world = createWorld(rules);
}

function frame(milliseconds: number): void {
  const time = milliseconds / 1000;
  // After a pause, such as in a hidden tab, the world does not leap ahead.
  const seconds = Math.min(time - previous, 0.05);
  previous = time;
  for (const kind of banner ? [] : advance(world, rules, seconds, rising)) {
    if (kind === 'firefly') play('chime', NOTES[world.score % NOTES.length]);
    else play('fizz');
  }
  if (world.lives <= 0) banner = ['Rained out', 'Press to fly again'];
  score.value = String(world.score);
  draw(world, time, banner);
  requestAnimationFrame(frame);
}

for (const type of ['keydown', 'pointerdown']) addEventListener(type, press);
for (const type of ['keyup', 'pointerup', 'pointercancel', 'blur']) {
  addEventListener(type, () => {
    rising = false;
  });
}
requestAnimationFrame(frame);
document.body.dataset.ready = 'true';
