import { DEFAULT_MAX_QUERY_SIZE, postToGetUrl } from 'warcio';
import { type BodyGap, type Header, headerValue } from '../../capture/exchange';
import { unpackBody } from '../../store/bodies';
import type { Body, StoredResponse } from '../../store/records';
import { oneLine } from '../../text/one-line';
import { free } from '../free';
import {
  type Indexed,
  type Member,
  type Payload,
  payloadOf,
  recordId,
  serializeRecord,
} from './record';

/** An earlier response in the same export that holds the same body. */
export interface Original {
  url: string;
  time: number;
}

const NOTHING: Payload = {
  bytes: new Uint8Array(),
  hash: 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
  compresses: true,
};
const HEADER_NAME = /^(?!warc-)[\w!#$%&'*+.^`|~-]+$/i;
/** Bodies are stored decoded, so these no longer describe them. */
const ABOUT_TRANSFER = /^(content-encoding|transfer-encoding|content-length)$/i;
const TRUNCATIONS: Record<BodyGap, string> = {
  unavailable: 'unspecified',
  'too-large': 'length',
  truncated: 'disconnect',
  stream: 'time',
};

const fieldText = (text: string) => oneLine(text).trim();

/** Leaves out what would break the record: HTTP/2's pseudo-headers, line breaks, malformed names. */
function httpHeaders(headers: Header[], length: number | undefined): Header[] {
  const kept = headers
    .filter(([name]) => HEADER_NAME.test(name) && !ABOUT_TRANSFER.test(name))
    // The browser joins a header's repeats with line feeds.
    .flatMap(([name, values]) => values.split('\n').map((it): Header => [name, fieldText(it)]));
  return length === undefined ? kept : [...kept, ['Content-Length', String(length)]];
}

function requestKey({
  url,
  method,
  requestHeaders,
  requestBody,
}: StoredResponse): Partial<Indexed> {
  const headers = new Map([['content-type', headerValue(requestHeaders, 'content-type') ?? '']]);
  const request = { url, method, headers, postData: requestBody, requestBody: undefined };
  if (!postToGetUrl(request, DEFAULT_MAX_QUERY_SIZE)) return {};
  return { method, requestBody: request.requestBody, lookupUrl: request.url };
}

async function requestRecord(response: StoredResponse, responseId: string): Promise<Member> {
  const { url, method, requestHeaders, requestBody, startedAt } = response;
  const { host, pathname, search } = new URL(url);
  const headers = httpHeaders(requestHeaders, requestBody?.length);
  if (!headerValue(headers, 'host')) headers.unshift(['Host', host]);
  const bytes = await serializeRecord(
    {
      type: 'request',
      url,
      time: startedAt,
      statusline: `${fieldText(method)} ${pathname}${search} HTTP/1.1`,
      httpHeaders: headers,
      warcHeaders: { 'WARC-Concurrent-To': responseId },
    },
    requestBody ? await payloadOf(requestBody) : NOTHING,
  );
  return { bytes };
}

async function responsePayload(
  { body: hash }: StoredResponse,
  read: () => Promise<Body>,
): Promise<Payload> {
  if (!hash) return NOTHING;
  const body = await read();
  return {
    bytes: await unpackBody(body),
    hash,
    compresses: false,
    gzipped: body.compressed ? body.data : undefined,
  };
}

/** A response, or a revisit of `original`, and then its request: replay needs them side by side. */
export async function exchangeRecords(
  response: StoredResponse,
  body: () => Promise<Body>,
  original?: Original,
): Promise<Member[]> {
  const { url, status, statusText, headers, gap, redacted, startedAt: time } = response;
  const id = recordId();
  const hash = response.body ?? NOTHING.hash;
  const payload = original ? { ...NOTHING, hash } : await responsePayload(response, body);
  const [bytes, request] = await Promise.all([
    serializeRecord(
      {
        type: original ? 'revisit' : 'response',
        url,
        time,
        statusline: `HTTP/1.1 ${status} ${fieldText(statusText)}`,
        httpHeaders: httpHeaders(headers, original ? response.size : payload.bytes.length),
        warcHeaders: {
          'WARC-Record-ID': id,
          ...(gap && { 'WARC-Truncated': TRUNCATIONS[gap] }),
          ...(redacted && { 'Dragline-Redacted': 'true' }),
        },
        refersToUrl: original?.url,
        refersToDate: original && new Date(original.time).toISOString(),
      },
      payload,
    ),
    requestRecord(response, id),
  ]);
  free(payload.gzipped ?? payload.bytes);
  const mime = original ? 'warc/revisit' : response.mimeType;
  // Replay would show the start of a body as if it were the whole.
  const isCut = gap === 'truncated' || gap === 'too-large';
  const indexed = isCut ? undefined : { url, time, mime, status, hash, ...requestKey(response) };
  return [{ bytes, indexed }, request];
}
