import type { TargetList } from '../target.ts';
import { dolTarget } from './dol.ts';
import { threeDsTarget } from './three-ds.ts';

export const targets: TargetList = () => [dolTarget('gamecube'), dolTarget('wii'), threeDsTarget];
