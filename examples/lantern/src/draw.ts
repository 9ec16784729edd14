import { far, middle, near, sheet, sky, sprites } from './media.ts';
import { HEIGHT, LANTERN_X, WIDTH, type World } from './world.ts';

const context = document.querySelector('canvas')?.getContext('2d') as CanvasRenderingContext2D;

/** Draws a frame around its centre, putting back the margins that the atlas trimmed. */
function sprite(name: string, x: number, y: number): void {
  const { frame, spriteSourceSize: kept, sourceSize } = sheet.frames[name];
  const [left, top] = [x - sourceSize.w / 2 + kept.x, y - sourceSize.h / 2 + kept.y];
  context.drawImage(sprites, frame.x, frame.y, frame.w, frame.h, left, top, frame.w, frame.h);
}

function animation(name: string, time: number, x: number, y: number): void {
  const frames = sheet.animations[name];
  sprite(frames[Math.floor(time * 10) % frames.length], x, y);
}

function layer(image: ImageBitmap, distance: number): void {
  const left = -Math.floor(distance % WIDTH);
  for (const x of [left, left + WIDTH]) context.drawImage(image, x, HEIGHT - image.height);
}

export function draw(world: World, time: number, banner?: [title: string, hint: string]): void {
  context.drawImage(sky, 0, 0);
  layer(far, world.distance * 0.1);
  layer(middle, world.distance * 0.3);
  layer(near, world.distance * 0.7);
  for (const { kind, x, y } of world.things) animation(kind, time, x - world.distance, y + Math.sin(time * 3 + x) * 4);

  context.globalAlpha = world.safe > 0 ? 0.6 + Math.sin(time * 20) * 0.3 : 1;
  animation('lantern', time, LANTERN_X, world.y + Math.sin(time * 2) * 3);
  context.globalAlpha = 1;
  for (let life = 0; life < world.lives; life++) sprite('flame.png', 32 + life * 30, 34);

  if (!banner) return;
  context.fillStyle = '#fff3d6';
  context.textAlign = 'center';
  context.font = 'bold 64px Georgia, serif';
  context.fillText(banner[0], WIDTH / 2, 170);
  context.font = '20px Georgia, serif';
  context.fillText(banner[1], WIDTH / 2, 208);
}
