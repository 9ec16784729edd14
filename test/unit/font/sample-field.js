/** What an MSDF shader computes at a point of an RGBA image (in pixels, Y down): above 127.5 is inside. */
export function sampleField({ data, width }, x, y) {
  const [column, row] = [Math.floor(x - 0.5), Math.floor(y - 0.5)];
  const [u, v] = [x - 0.5 - column, y - 0.5 - row];
  const blend = (at) =>
    (data[at] * (1 - u) + data[at + 4] * u) * (1 - v) +
    (data[at + width * 4] * (1 - u) + data[at + width * 4 + 4] * u) * v;
  const at = (row * width + column) * 4;
  const [red, green, blue] = [blend(at), blend(at + 1), blend(at + 2)];
  return Math.max(Math.min(red, green), Math.min(Math.max(red, green), blue));
}
