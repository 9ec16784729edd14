// Orders triangles into winding strips, which meshopt's codecs compress best. Each triangle is followed by the
// neighbour whose vertices were used last and have the fewest triangles left, so that no islands stay behind.
import { setWord, word } from './words';

/** More would make a fan of many triangles quadratic. */
const MOST_NEIGHBOURS: u32 = 8;
const DRAWN: u32 = 0xffffffff;

/** Each vertex has four words: where its list of corners starts, their number, the turn it was last used, a spare. */
let vertices: usize = 0;
/** The corners that are not drawn yet, by vertex. */
let lists: usize = 0;
/** Where each corner is in those lists. */
let places: usize = 0;
let indices: usize = 0;
let turn: u32 = 0;
/** A score in the high half, a triangle in the low. */
let best: u64 = 0;

function vertexOf(corner: u32): usize {
  return vertices + ((<usize>word(indices, corner)) << 4);
}

function listCorners(count: u32, vertexCount: u32): void {
  for (let corner: u32 = 0; corner < count; corner++) {
    const vertex = vertexOf(corner);
    setWord(places, corner, word(vertex, 1));
    setWord(vertex, 1, word(vertex, 1) + 1);
  }
  for (let number: u32 = 0, start: u32 = 0; number < vertexCount; number++) {
    setWord(vertices, number * 4, start);
    start += word(vertices, number * 4 + 1);
  }
  for (let corner: u32 = 0; corner < count; corner++) {
    const place = word(places, corner) + word(vertexOf(corner), 0);
    setWord(places, corner, place);
    setWord(lists, place, corner);
  }
}

function scoreOf(corner: u32): u32 {
  const vertex = vertexOf(corner);
  const age = turn - word(vertex, 2);
  return select<u32>(100, 60 - 2 * min<u32>(age, 30), age === 0) + (200 >> min<u32>(word(vertex, 1), 8));
}

function consider(vertex: usize): void {
  const start = word(vertex, 0);
  const end = start + min(word(vertex, 1), MOST_NEIGHBOURS);
  let top = best;
  for (let place = start; place < end; place++) {
    const triangle = word(lists, place) / 3;
    const score = scoreOf(triangle * 3) + scoreOf(triangle * 3 + 1) + scoreOf(triangle * 3 + 2);
    top = max(top, ((<u64>score) << 32) | ~triangle);
  }
  best = top;
}

/** Writes a triangle, takes it off its vertices' lists, and finds the best of its neighbours. */
export function drawTriangle(triangle: u32, to: usize): void {
  turn++;
  for (let corner = triangle * 3; corner < triangle * 3 + 3; corner++, to += 4) {
    store<u32>(to, word(indices, corner));
    const vertex = vertexOf(corner);
    const left = word(vertex, 1) - 1;
    const last = word(lists, word(vertex, 0) + left);
    setWord(lists, word(places, corner), last);
    setWord(places, last, word(places, corner));
    setWord(places, corner, DRAWN);
    setWord(vertex, 1, left);
    setWord(vertex, 2, turn);
  }
  best = 0;
  // Every neighbour across an edge has one of these two corners.
  for (let corner = triangle * 3; corner < triangle * 3 + 2; corner++) consider(vertexOf(corner));
}

/** Writes `count` indices in their new order. `table` is four zero words a vertex, and `room` three words an index. */
export function orderStrips(from: usize, count: u32, table: usize, vertexCount: u32, room: usize, to: usize): void {
  indices = from;
  vertices = table;
  lists = room;
  places = room + count * 4;
  const trail = places + count * 4;
  turn = 30;
  best = 0;
  listCorners(count, vertexCount);
  for (let written: u32 = 0, steps: u32 = 0, first: u32 = 0; written < count; written += 3) {
    // At a dead end, it goes back along its trail, and failing that to the first triangle that is left.
    while (best === 0 && steps > 0) consider(vertexOf(word(trail, --steps)));
    while (word(places, first * 3) === DRAWN) first++;
    const triangle = best === 0 ? first : ~(<u32>best);
    drawTriangle(triangle, to + written * 4);
    for (let corner = triangle * 3; corner < triangle * 3 + 3; corner++) setWord(trail, steps++, corner);
  }
}
