import { readdirSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import * as v from 'valibot';
import { once } from '../base/once.ts';
import { packageFile } from '../base/package-file.ts';
import { notFound, pathOf, queryOf, Refusal, send, sendFile } from '../targets/web/http.ts';
import { locateAsset, type Side, sendAsset } from './asset-files.ts';
import { inventoryOf } from './inventory.ts';
import { type Catalog, KILN_PATH, type SettingsEdit } from './protocol.ts';
import { Sidecar } from './sidecar.ts';
import type { Site } from './site.ts';

const BODY_LIMIT = 1 << 20;
/** Nothing loads from elsewhere, not even for a model that names a URL. The texture transcoder compiles code. */
const POLICY =
  "default-src 'self' blob: data:; script-src 'self' 'unsafe-eval'; worker-src blob:; frame-ancestors 'none'; base-uri 'none'";

const FOLDER = packageFile('dist/dashboard');
const shippedNames = once(() => readdirSync(FOLDER));

const editSchema = v.union([
  v.object({ table: v.string(), key: v.string(), value: v.optional(v.nonNullable(v.unknown())) }),
  v.object({ text: v.string(), replaces: v.string() }),
]);

async function readEdit(request: IncomingMessage): Promise<SettingsEdit> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= BODY_LIMIT) chunks.push(chunk);
  }
  if (size > BODY_LIMIT) throw new Refusal(413, 'the settings are over 1 MiB');
  try {
    return v.parse(editSchema, JSON.parse(Buffer.concat(chunks).toString())) as SettingsEdit;
  } catch {
    throw new Refusal(400, 'this is not a change of settings');
  }
}

function catalogOf(site: Site): Catalog {
  const { live, name, diagnostics, options } = site;
  return {
    name,
    preset: live.project?.config.preset ?? '',
    game: options.game()?.path,
    manual: !!options.manual,
    tiles: live.latest ? inventoryOf(live.latest).tiles : [],
    diagnostics,
  };
}

async function change(site: Site, route: string, request: IncomingMessage): Promise<void> {
  site.authorize(request);
  if (route === 'api/build') return site.live.build();
  if (route !== 'api/settings') throw notFound();
  const edit = await readEdit(request);
  const sidecar = await Sidecar.of(await site.snapshot(), queryOf(request).get('key') ?? '');
  if (!sidecar) throw notFound();
  sidecar.save(edit);
}

/** Answers a request under `KILN_PATH`. */
export async function answerDashboard(site: Site, request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (!pathOf(request).startsWith(KILN_PATH)) return void response.writeHead(302, { location: KILN_PATH }).end();
  const route = pathOf(request).slice(KILN_PATH.length) || 'index.html';
  const sendJson = (value: unknown) => send(response, '.json', JSON.stringify(value));
  const [, kind, side, path] = /^(?:(picture|thumbnail)\/)?(source|output)\/(.*)/s.exec(route) ?? [];

  if (request.method === 'POST') {
    await change(site, route, request);
    response.writeHead(204).end();
  } else if (route === 'api/catalog') sendJson(catalogOf(site));
  else if (route === 'api/asset') {
    const [snapshot, key] = [await site.snapshot(), queryOf(request).get('key') ?? ''];
    const detail = inventoryOf(snapshot).detail(key, site.diagnostics);
    if (!detail) throw notFound();
    sendJson({ ...detail, settings: (await Sidecar.of(snapshot, key))?.form() });
  } else if (kind) {
    const file = await locateAsset(await site.snapshot(), side as Side, path);
    const png = await (await import('./pictures.ts')).drawPicture({
      file,
      version: queryOf(request).get('v') ?? '',
      small: kind === 'thumbnail',
      isAbandoned: () => response.destroyed,
    });
    send(response.setHeader('cache-control', 'private, max-age=31536000, immutable'), '.png', png);
  } else if (side) await sendAsset(response, await site.snapshot(), side as Side, path);
  else if (shippedNames().includes(route)) {
    await sendFile(response.setHeader('content-security-policy', POLICY), join(FOLDER, route));
  } else throw notFound();
}
