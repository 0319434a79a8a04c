import type { Protocol } from 'devtools-protocol';
import type { Bytes, Exchange, Header, ResourceKind } from '../../capture/exchange';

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

export function joinBytes(parts: Bytes[]): Bytes {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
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
