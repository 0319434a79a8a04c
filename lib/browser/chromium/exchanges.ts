import type { Protocol } from 'devtools-protocol';
import {
  type Bytes,
  type Exchange,
  type Header,
  headerValue,
  joinBytes,
  type ResourceKind,
} from '../../capture/exchange';

const KINDS: Partial<Record<Protocol.Network.ResourceType, ResourceKind>> = {
  Document: 'document',
  Stylesheet: 'stylesheet',
  Script: 'script',
  Image: 'image',
  Font: 'font',
  Media: 'media',
  XHR: 'data',
  Fetch: 'data',
  EventSource: 'data',
};

export function kindOf(type: Protocol.Network.ResourceType = 'Other'): ResourceKind {
  return KINDS[type] ?? 'other';
}

/** The debugger joins the values of a repeated header with line breaks. */
export function headerList(headers: Protocol.Network.Headers): Header[] {
  return Object.entries(headers).flatMap(([name, values]) =>
    name.startsWith(':') ? [] : values.split('\n').map((value): Header => [name, value]),
  );
}

export function bytesOf(content: string, isBase64 = false): Bytes {
  return isBase64 ? Uint8Array.fromBase64(content) : new TextEncoder().encode(content);
}

export function requestSide(
  request: Protocol.Network.Request,
): Pick<Exchange, 'url' | 'method' | 'requestHeaders' | 'requestBody'> {
  const parts = request.postDataEntries?.map(({ bytes = '' }) => bytesOf(bytes, true));
  return {
    url: request.url,
    method: request.method,
    requestHeaders: headerList(request.headers),
    requestBody: parts && joinBytes(parts),
  };
}

/**
 * Events leave out a body that was given as a Blob. Replay tells one query from another by it, so
 * it has to be asked for, unless its type says that it is an upload.
 */
export function lacksQuery({
  hasPostData,
  postDataEntries,
  headers,
}: Protocol.Network.Request): boolean {
  if (!hasPostData || postDataEntries?.every(({ bytes }) => bytes !== undefined)) return false;
  const type = headerValue(headerList(headers), 'content-type') ?? '';
  return /^text\/plain|[/+](json|xml|graphql|x-www-form-urlencoded)\b/i.test(type);
}
