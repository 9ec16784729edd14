import { readFileSync, statSync } from 'node:fs';
import { KilnError } from '../../base/errors.ts';
import { packageFile } from '../../base/package-file.ts';
import { zipFiles } from '../archive.ts';
import { under } from '../files.ts';
import { applicationId, iconPng } from '../identity.ts';
import type { Files, Setup } from '../target.ts';
import { compileXml, type XmlElement } from './binary-xml.ts';
import { signingKey } from './keystore.ts';
import { ICON, resourceTable } from './resource-table.ts';
import { signApk } from './signature.ts';

const ACTIVITY = 'kiln.shell.GameActivity';

const SDK = { minSdkVersion: 24, targetSdkVersion: 35 };
const BLACK_FULLSCREEN_THEME = 0x0103000a;
const ORIENTATIONS = { any: -1, landscape: 6, portrait: 7 };
/** Keyboard, navigation, orientation, screen and density changes, each of which would otherwise restart the game. */
const HANDLED_CHANGES = 0x1ff0;
const LIMITS = { files: 65_534, bytes: 2_000_000_000 };

function manifest(setup: Setup): XmlElement {
  const { version, version_code, icon, orientation, permissions } = setup.config.package;
  const named = (tag: string, name: string) => ({ tag, attributes: { name } });
  const launcher = [
    named('action', 'android.intent.action.MAIN'),
    named('category', 'android.intent.category.LAUNCHER'),
  ];
  const activity = {
    tag: 'activity',
    attributes: {
      name: ACTIVITY,
      exported: true,
      screenOrientation: ORIENTATIONS[orientation],
      configChanges: { flags: HANDLED_CHANGES },
    },
    children: [{ tag: 'intent-filter', attributes: {}, children: launcher }],
  };
  const application = {
    theme: { reference: BLACK_FULLSCREEN_THEME },
    label: setup.name,
    icon: icon ? { reference: ICON.id } : undefined,
    debuggable: setup.dev || undefined,
  };
  return {
    tag: 'manifest',
    attributes: { package: applicationId(setup), versionCode: version_code, versionName: version },
    children: [
      { tag: 'uses-sdk', attributes: SDK },
      ...permissions.map((name) => named('uses-permission', name.includes('.') ? name : `android.permission.${name}`)),
      { tag: 'application', attributes: application, children: [activity] },
    ],
  };
}

/** A signed, aligned APK whose one activity shows `site` in a web view. */
export async function buildApk(setup: Setup, site: Files): Promise<Uint8Array> {
  const files = new Map(under('assets', site));
  files.set('AndroidManifest.xml', compileXml(manifest(setup)));
  files.set('classes.dex', { file: packageFile('templates/android/classes.dex') });
  const icon = await iconPng(setup, ICON.size);
  if (icon) files.set(ICON.path, icon).set('resources.arsc', resourceTable(applicationId(setup)));

  // Android maps the resource table in place, and refuses an APK in which it cannot.
  const { file } = await zipFiles(setup, 'unsigned.apk', files, {
    align: 4,
    isStored: (path) => path === 'resources.arsc',
  });
  if (files.size > LIMITS.files || statSync(file).size > LIMITS.bytes) {
    throw new KilnError(`an APK holds at most ${LIMITS.files} files and ${LIMITS.bytes / 1e9} GB`);
  }
  return signApk(readFileSync(file), signingKey(setup));
}
