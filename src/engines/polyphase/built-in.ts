import { encodeMaterial, type Material } from './oct/material.ts';
import { identityOf, newHeader, OctWriter } from './oct/stream.ts';

const MATERIALS: Record<string, Material> = {
  M_Default: {},
  M_DefaultUnlit: { shading: 'unlit' },
  M_Allegro: { texture: 'T_Allegro', specular: 1, shininess: 16 },
};

/** The burst that a new particle node starts with. Ranges are the least value, then the greatest. */
function defaultParticle(): Uint8Array {
  const [duration, spawnRate, burstCount, burstWindow, maxParticles, loops] = [1, 100, 0, 0.1, 0, 0];
  const [radialVelocity, radialSpawn, lockedRatio] = [true, false, true];
  const fields = {
    bounds: [0, 0, 0, 10000],
    lifetime: [0.3, 0.5],
    position: [-0.1, -0.1, -0.1, 0.1, 0.1, 0.1],
    velocity: [3, 0, 0, 5, 0, 0],
    size: [0.5, 0.5, 0.5, 0.5],
    rotation: [0, 2 * Math.PI],
    rotationSpeed: [0, 0],
    acceleration: [0, 0, 0],
    alphaAndScaleEase: [0.1, 0],
    startAndEndColor: [1, 1, 0, 1, 1, 0, 0, 0],
    startAndEndScale: [1, 1, 0.5, 0.5],
  };
  const writer = new OctWriter().header(newHeader('ParticleSystem', identityOf('P_DefaultParticle')));
  writer.f32(duration).f32(spawnRate).u32(burstCount).f32(burstWindow).u32(maxParticles).u32(loops);
  writer.bool(radialVelocity).bool(radialSpawn).bool(lockedRatio).reference('M_DefaultUnlit');
  return writer.floats(Object.values(fields).flat()).finish();
}

/** The assets that the editor makes when it first starts, and a fresh copy of the engine lacks, by path in its `Assets`. */
export function builtInAssets(): [string, Uint8Array][] {
  const materials = Object.entries(MATERIALS).map(([name, material]): [string, Uint8Array] => [
    `Materials/${name}.oct`,
    encodeMaterial(identityOf(name), material),
  ]);
  return [...materials, ['Particles/P_DefaultParticle.oct', defaultParticle()]];
}
