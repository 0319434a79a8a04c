import { type Exchange, type Header, headerValue } from '../capture/exchange';
import { mayBeEndpoint } from '../crawl/discovery/api';
import type { Landing } from './tab';

const WEB_PAGE = /^(text\/html|application\/xhtml\+xml)$/;
const SHOWN_IN_A_FRAME = /^$|^(text|image|video|audio)\/|html|xml$|json$|pdf$/;
const STARTS_LIKE_HTML =
  /^\s*<(?:!--|(?:!doctype html|html|head|body|title|script|h1|div|table|[abp])[\s>])/i;

export function mimeTypeOf(headers: Header[]): string {
  return (headerValue(headers, 'content-type') ?? '').replace(/;.*/s, '').trim().toLowerCase();
}

export function isAttachment(headers: Header[]): boolean {
  return /^\s*attachment/i.test(headerValue(headers, 'content-disposition') ?? '');
}

export function isLabelledPage(headers: Header[]): boolean {
  return WEB_PAGE.test(mimeTypeOf(headers)) && !isAttachment(headers);
}

/** A response of such a type need never end. */
export function isStreamType(contentType: string): boolean {
  return /^text\/event-stream|^multipart\/x-mixed/i.test(contentType);
}

/** What a crawl tab does with its top frame's response: shows it, reads it as a file, or ends there. */
export function judgeDocument(
  url: string,
  status: number,
  headers: Header[],
): 'show' | 'read' | Landing {
  const mimeType = mimeTypeOf(headers);
  const isPage = isLabelledPage(headers);
  // A refusal is shown, because it may hold the form to sign in with.
  if (isPage && (status === 401 || status === 403)) return 'show';
  if (status >= 400 && !mayBeEndpoint(status, mimeType)) {
    const retryAfter = headerValue(headers, 'retry-after');
    return { kind: 'failed', reason: 'http-error', url, status, retryAfter };
  }
  if (status === 204 || status === 205) {
    return { kind: 'skipped', reason: 'no-content', url, status };
  }
  return isPage || status < 200 || status >= 300 ? 'show' : 'read';
}

/** The server did not say what it sent, so it may yet be a page. */
export function isUnlabelled(headers: Header[]): boolean {
  return !mimeTypeOf(headers) && !isAttachment(headers);
}

export function isUnlabelledPage({ headers, body }: Exchange): boolean {
  const start = new TextDecoder().decode(body?.subarray(0, 512));
  return isUnlabelled(headers) && STARTS_LIKE_HTML.test(start);
}

/** A frame that leads to a download would put a file in the user's Downloads. */
export function startsDownload(status: number | undefined, headers: Header[]): boolean {
  return status === 200 && (isAttachment(headers) || !SHOWN_IN_A_FRAME.test(mimeTypeOf(headers)));
}

/** Fewer bytes came than were announced. */
export function isCutShort(size: number, headers: Header[]): boolean {
  const length = Number(headerValue(headers, 'content-length') ?? 0);
  return size < length && !headerValue(headers, 'content-encoding');
}
