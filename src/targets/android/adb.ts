import { join } from 'node:path';
import type { LaunchContext, Setup, Tool } from '../target.ts';
import { findProgram, pathOf } from '../toolchain/find.ts';
import { runTool } from '../toolchain/run.ts';

function findAdb(setup: Setup): Tool {
  const sdk = process.env.ANDROID_HOME;
  const install = "install Android's platform tools (Debian: apt install adb)";
  return findProgram(setup, 'adb', install, sdk ? [join(sdk, 'platform-tools')] : []);
}

/** Installs the product on the connected device, and starts it if its application id is known. */
export async function installApk(context: LaunchContext, id: string | undefined): Promise<void> {
  const adb = pathOf(findAdb(context));
  await runTool(context, [adb, 'install', '-r', context.product]);
  if (id) await runTool(context, [adb, 'shell', 'monkey', '-p', id, '-c', 'android.intent.category.LAUNCHER', '1']);
  context.say(id ? `started ${id}` : 'installed; set [package] id to have it started too');
}
