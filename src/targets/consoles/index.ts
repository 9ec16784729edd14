import type { TargetList } from '../target.ts';

export const targets: TargetList = () => [];
