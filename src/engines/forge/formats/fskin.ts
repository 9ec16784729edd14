import { ByteWriter } from '../../../base/bytes.ts';
import { writeName } from './fields.ts';

const VERSION = 1;

export interface Skin {
  name: string;
  /** The root node, or -1. */
  skeleton: number;
  joints: number[];
  /** Sixteen numbers for each joint. */
  inverseBinds: Float32Array;
}

export function writeFskin(skins: Skin[]): Uint8Array {
  const out = new ByteWriter().text('FSKN').u32(VERSION).u32(skins.length);
  for (const { name, skeleton, joints, inverseBinds } of skins) {
    writeName(out, name).u32(joints.length).u32(skeleton).bytes(Int32Array.from(joints)).bytes(inverseBinds);
  }
  return out.finish();
}
