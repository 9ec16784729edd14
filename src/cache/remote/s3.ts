import { AwsV4Signer } from 'aws4fetch';
import { KilnError } from '../../base/errors.ts';
import { sha256 } from '../../base/hash.ts';
import type { CacheTable } from '../../config/cache-table.ts';
import { entryPath, type Remote } from './remote.ts';
import { type Reply, Transport } from './transport.ts';

/** S3's own code says more than the status does. Nothing else from an error is shown: it may echo credentials. */
const errorCode = ({ status, body }: Reply) =>
  /<Code>(\w{1,64})<\/Code>/.exec(body.toString())?.[1] ?? `HTTP ${status}`;

function bucketUrl(bucket: string, region: string, endpoint: string | undefined): string {
  if (endpoint) return `${endpoint.replace(/\/$/, '')}/${bucket}`;
  // A certificate for *.s3 does not cover a bucket with a dot in its name.
  return bucket.includes('.')
    ? `https://s3.${region}.amazonaws.com/${bucket}`
    : `https://${bucket}.s3.${region}.amazonaws.com`;
}

/** `s3://bucket/prefix`, on AWS or at another endpoint. With no credentials, requests go unsigned. */
export function s3Remote(address: URL, table: CacheTable): Remote {
  const { env } = process;
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = env;
  const region = table.region || env.AWS_REGION || env.AWS_DEFAULT_REGION || 'us-east-1';
  const prefix = address.pathname.replace(/\/$/, '');
  const base =
    bucketUrl(address.hostname, region, table.endpoint || env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL) +
    prefix.replaceAll('+', '%2B');
  const transport = new Transport(table.timeout);
  const signingKeys = new Map<string, ArrayBuffer>();
  let clockOffset = 0;
  const reads = { found: 0, denied: 0 };

  async function sign(url: URL, body?: Uint8Array): Promise<Record<string, string>> {
    if (!accessKeyId || !secretAccessKey) return {};
    const { headers } = await new AwsV4Signer({
      url: url.href,
      method: body ? 'PUT' : 'GET',
      headers: { 'x-amz-content-sha256': sha256(body ?? '') },
      accessKeyId,
      secretAccessKey,
      sessionToken: env.AWS_SESSION_TOKEN || undefined,
      service: 's3',
      region,
      cache: signingKeys,
      datetime: new Date(Date.now() + clockOffset).toISOString().replace(/[:-]|\.\d+/g, ''),
    }).sign();
    return Object.fromEntries(headers);
  }

  function retries(reply: Reply): boolean {
    const code = reply.status >= 400 && errorCode(reply);
    if (code === 'RequestTimeTooSkewed') clockOffset = Date.parse(reply.headers.date ?? '') - Date.now() || 0;
    return code === 'RequestTimeTooSkewed' || code === 'RequestTimeout' || code === 'OperationAborted';
  }

  async function send(key: string, signal: AbortSignal, body?: Uint8Array): Promise<Uint8Array | undefined> {
    const url = new URL(`${base}/${entryPath(key)}`);
    const reply = await transport.send({ url, headers: () => sign(url, body), body, signal, retries });
    if (reply.status === 200) {
      reads.found++;
      return reply.body;
    }
    const code = errorCode(reply);
    // Without s3:ListBucket, a missing key is reported as a denial.
    if (!body && code === 'AccessDenied') reads.denied++;
    if (!body && (code === 'NoSuchKey' || code === 'AccessDenied')) return undefined;
    const actual = String(reply.headers['x-amz-bucket-region'] ?? region);
    throw new KilnError(
      `it answered ${code}${actual !== region && /^[\w-]+$/.test(actual) ? `; set region = "${actual}"` : ''}`,
    );
  }

  return {
    name: `s3://${address.hostname}${prefix}`,
    get: send,
    put: async (key, entry, signal) => void (await send(key, signal, entry)),
    doubt: () =>
      reads.denied > 0 && reads.found === 0
        ? 'it denied every read; check AWS_ACCESS_KEY_ID, and allow s3:GetObject and s3:ListBucket'
        : undefined,
    close: () => transport.close(),
  };
}
