import { KILN_PATH } from '../protocol.ts';

// The token comes in the link's fragment, which no server sees. It is taken out of the address bar at once.
const linked = new URLSearchParams(location.hash.slice(1)).get('token');
if (linked) {
  sessionStorage.setItem('kiln-token', linked);
  history.replaceState(null, '', location.pathname);
}

export async function request(url: string, options?: RequestInit): Promise<Response> {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export async function getJson<T>(url: string): Promise<T> {
  return (await request(url)).json();
}

export function apiUrl(route: string, key?: string): string {
  return `${KILN_PATH}api/${route}${key === undefined ? '' : `?${new URLSearchParams({ key })}`}`;
}

export async function post(url: string, body: object = {}): Promise<void> {
  const headers = { 'x-kiln-token': sessionStorage.getItem('kiln-token') ?? '' };
  await request(url, { method: 'POST', headers, body: JSON.stringify(body) });
}

export const assetLink = (key: string) => `#${new URLSearchParams({ asset: key })}`;
