import { type Accessor, rangeOf } from './accessor.ts';
import { type Attributes, type Geometry, mapValues } from './geometry.ts';
import { workspace } from './kernel.ts';

export interface QuantizeOptions {
  /** The longest side of the whole mesh, so that all its primitives share one grid and still meet. */
  meshSize: number;
  positionBits: number;
  normalBits: number;
  uvBits: number;
  /** Whether meshopt will compress the result. It packs rounded floats better than it does full 16-bit integers. */
  compressed: boolean;
}

/** Meshopt's exponential filter has a signed 24-bit mantissa; one more bit is left for rounding up. */
const MANTISSA_BITS = 22;

/**
 * Rounds a geometry's attributes to fewer bits. Positions stay floats, on a grid of a power of two: integers would
 * need an added transform in every node or skin, and whole coordinates, where level tiles meet, would move.
 */
export function quantize(geometry: Geometry, options: QuantizeOptions): Geometry {
  const positionExponent = exponentFor(options.meshSize, options.positionBits);
  const attribute = (accessor: Accessor, name: string): Accessor => {
    if (!(accessor.array instanceof Float32Array)) return accessor;
    if (name === 'POSITION') return snapToGrid(accessor, positionExponent);
    if (name === 'NORMAL' || name === 'TANGENT') {
      return { ...accessor, filter: { name: 'OCTAHEDRAL', bits: options.normalBits } };
    }
    if (name.startsWith('TEXCOORD_')) return quantizeUvs(accessor, options);
    return (name.startsWith('COLOR_') && asFractions(accessor)) || accessor;
  };
  const difference = (accessor: Accessor, name: string): Accessor => {
    if (name === 'POSITION') return snapToGrid(accessor, positionExponent);
    return name === 'NORMAL' || name === 'TANGENT' ? snapToGrid(accessor, -options.normalBits) : accessor;
  };
  return {
    ...geometry,
    attributes: { ...mapValues(geometry.attributes, attribute), ...quantizeSkin(geometry.attributes) },
    targets: geometry.targets.map((target) => mapValues(target, difference)),
  };
}

/** The coarsest power of two that cuts `size` into at least 2^bits steps. */
export function exponentFor(size: number, bits: number): number {
  return Math.floor(Math.log2(size)) - bits;
}

/** Rounds floats to multiples of 2^exponent. Those that are already about as exact as a float can be are left alone. */
export function snapToGrid(accessor: Accessor, exponent: number): Accessor {
  const source = accessor.array;
  if (!(source instanceof Float32Array && Math.abs(exponent) < 100)) return accessor;
  const space = workspace();
  const address = space.put(source);
  if (!space.loops.snap(address, source.length, 2 ** exponent, 2 ** MANTISSA_BITS)) return accessor;
  const array = space.take(address, Float32Array, source.length);
  return { ...accessor, array, filter: { name: 'EXPONENTIAL', exponent } };
}

function quantizeUvs(accessor: Accessor, { uvBits, compressed }: QuantizeOptions): Accessor {
  const { min, max } = rangeOf(accessor.array, 1);
  // Coordinates that are all tiny are meant to be scaled up by a texture transform.
  const reach = Math.min(1, Math.max(max[0], -min[0]) * 2 || 1);
  const fractions = !compressed && reach === 1 && asFractions(accessor);
  return fractions || snapToGrid(accessor, exponentFor(reach, uvBits));
}

/** As normalised 16-bit integers, if every value is between 0 and 1. */
function asFractions(accessor: Accessor): Accessor | undefined {
  const { length } = accessor.array;
  const space = workspace();
  const address = space.reserve(length * 2);
  if (!space.loops.toFractions(space.put(accessor.array), length, address)) return undefined;
  return { ...accessor, array: space.take(address, Uint16Array, length), normalized: true };
}

/** Weights as bytes that add up to exactly 255. More than four influences need the precision they have. */
export function quantizeSkin({ JOINTS_0, WEIGHTS_0, WEIGHTS_1 }: Attributes): Attributes {
  if (!JOINTS_0 || !(WEIGHTS_0?.array instanceof Float32Array) || WEIGHTS_1) return {};
  const { length } = WEIGHTS_0.array;
  const wide = rangeOf(JOINTS_0.array, 1).max[0] > 0xff;
  const space = workspace();
  const [weightsAt, jointsAt] = [space.reserve(length), space.put(new Uint16Array(JOINTS_0.array))];
  space.loops.quantizeWeights(space.put(WEIGHTS_0.array), length, weightsAt, jointsAt);
  const weights = space.take(weightsAt, Uint8Array, length);
  const kept = space.take(jointsAt, Uint16Array, length);
  const joints = wide ? kept : new Uint8Array(kept);
  return { JOINTS_0: { ...JOINTS_0, array: joints }, WEIGHTS_0: { ...WEIGHTS_0, array: weights, normalized: true } };
}
