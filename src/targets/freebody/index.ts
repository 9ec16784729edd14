import type { TargetList } from '../target.ts';
import { android } from './android.ts';
import { desktopTarget } from './desktop.ts';
import { web } from './web.ts';

export const targets: TargetList = () => [...(['linux', 'windows', 'macos'] as const).map(desktopTarget), web, android];
