import { AwsClient } from 'aws4fetch';
import type { Bytes } from '../../capture/exchange';
import { sleep } from '../../crawl/wait';
import { sha256 } from '../../store/bodies';
import type { UploadKeys, UploadTarget } from '../../store/records';
import { Refusal, refusalIn } from './refusal';

/** The pause before each further try: half a minute in all, enough for a VPN to reconnect. */
const RETRY_PAUSES_MS = [250, 1000, 2000, 4000, 8000, 16_000];
/** `fetch` tells nothing of an upload's progress, so a stall shows only as a part that takes long. */
const REQUEST_TIMEOUT_MS = 10 * 60_000;

export interface ObjectRequest {
  method: 'GET' | 'PUT' | 'POST' | 'DELETE' | 'HEAD';
  /** The object's name, without the target's prefix. */
  name: string;
  query?: string;
  headers?: Record<string, string>;
  body?: Bytes;
  signal: AbortSignal;
}

export interface Answer {
  headers: Headers;
  /** Empty for an object that was got. */
  body: string;
  bytes: Bytes;
}

/** Signatures escape more than `encodeURIComponent`, and some servers sign the path as it came. */
function escapeSegment(segment: string): string {
  const hex = (mark: string) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`;
  return encodeURIComponent(segment).replace(/[!'()*]/g, hex);
}

/** Signed requests for the objects of one bucket. */
export class Bucket {
  private readonly signer: AwsClient;

  constructor(
    private readonly target: UploadTarget,
    private readonly keys: UploadKeys,
    private readonly retryPausesMs = RETRY_PAUSES_MS,
  ) {
    this.signer = new AwsClient({ ...keys, service: 's3', region: target.region });
  }

  /** Tries again after a dropped connection or a server's passing trouble. */
  async send(request: ObjectRequest): Promise<Answer> {
    for (const milliseconds of this.retryPausesMs) {
      try {
        return await this.sendOnce(request);
      } catch (error) {
        if (!(error instanceof Refusal && error.mayPass)) throw error;
      }
      await sleep(milliseconds, request.signal);
    }
    return this.sendOnce(request);
  }

  async sendOnce({ method, name, query, headers, body, signal }: ObjectRequest): Promise<Answer> {
    const { endpoint, bucket, prefix } = this.target;
    const key = `${prefix}${name}`.split('/').map(escapeSegment).join('/');
    const request = await this.signer.sign(
      `${endpoint}/${bucket}/${key}${query ? `?${query}` : ''}`,
      {
        method,
        body,
        // With the body's hash signed, the storage rejects bytes that changed on the way.
        headers: { ...headers, 'x-amz-content-sha256': await sha256(body ?? new Uint8Array()) },
        credentials: 'omit',
        redirect: 'manual',
        cache: 'no-store',
      },
    );
    let response: Response;
    let bytes: Bytes;
    try {
      const limit = AbortSignal.any([signal, AbortSignal.timeout(REQUEST_TIMEOUT_MS)]);
      response = await fetch(request, { signal: limit });
      bytes = new Uint8Array(await response.arrayBuffer());
    } catch {
      if (signal.reason?.name !== 'TimeoutError') signal.throwIfAborted();
      throw new Refusal(`The connection to ${new URL(endpoint).host} failed.`, true);
    }
    const text = method === 'GET' && response.ok ? '' : new TextDecoder().decode(bytes);
    const refusal = refusalIn(response, text, Object.values(this.keys).filter(Boolean));
    if (refusal) throw refusal;
    return { headers: response.headers, body: text, bytes };
  }
}
