import { KilnError } from '../../base/errors.ts';
import { entryPath, type Remote } from './remote.ts';
import { Transport } from './transport.ts';

function authorization({ username, password }: URL): Record<string, string> {
  const { KILN_CACHE_TOKEN: token, KILN_CACHE_USER: user = decodeURIComponent(username) } = process.env;
  const secret = process.env.KILN_CACHE_PASSWORD ?? decodeURIComponent(password);
  if (token) return { authorization: `Bearer ${token}` };
  return user ? { authorization: `Basic ${Buffer.from(`${user}:${secret}`).toString('base64')}` } : {};
}

/** Any server that takes GET and PUT, such as nginx with WebDAV. */
export function httpRemote(address: URL, timeout: number): Remote {
  const transport = new Transport(timeout);
  const name = address.origin + address.pathname.replace(/\/$/, '');
  const send = async (key: string, signal: AbortSignal, body?: Uint8Array) => {
    const url = new URL(`${name}/${entryPath(key)}${address.search}`);
    const reply = await transport.send({ url, headers: () => authorization(address), body, signal });
    if (reply.status === 404 && !body) return undefined;
    if (reply.status < 300) return reply.body;
    const hint =
      reply.status === 401 || reply.status === 403
        ? '; check KILN_CACHE_TOKEN, or KILN_CACHE_USER and KILN_CACHE_PASSWORD'
        : '';
    throw new KilnError(`it answered ${body ? 'PUT' : 'GET'} with ${reply.status}${hint}`);
  };
  return {
    name,
    get: send,
    put: async (key, entry, signal) => void (await send(key, signal, entry)),
    close: () => transport.close(),
  };
}
