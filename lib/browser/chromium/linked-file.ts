import {
  type Bytes,
  type Exchange,
  type Header,
  headerValue,
  joinBytes,
} from '../../capture/exchange';
import { LIMITS } from '../../crawl/limits';
import { isCutShort, mimeTypeOf } from '../documents';
import { bytesOf, requestSide } from './exchanges';
import type { PausedRequest } from './gate';
import type { Session } from './session';

const CHUNK_BYTES = 1024 * 1024;

export function responseHeaders(paused: PausedRequest): Header[] {
  return (paused.responseHeaders ?? []).map(({ name, value }) => [name, value]);
}

async function readStream(
  session: Session,
  handle: string,
  onProgress: () => void,
): Promise<Bytes | undefined> {
  const parts: Bytes[] = [];
  for (let size = 0; size <= LIMITS.bodyBytes; ) {
    const chunk = await session.send('IO.read', { handle, size: CHUNK_BYTES });
    const part = bytesOf(chunk.data, chunk.base64Encoded);
    parts.push(part);
    size += part.length;
    onProgress();
    if (chunk.eof) return joinBytes(parts);
  }
  return undefined;
}

/** Reads a paused response to its end, so that its bytes are kept and no download starts. */
export async function readLinkedFile(
  session: Session,
  paused: PausedRequest,
  onProgress: () => void,
): Promise<Exchange> {
  const headers = responseHeaders(paused);
  const file: Exchange = {
    ...requestSide(paused.request),
    kind: 'document',
    status: paused.responseStatusCode ?? 0,
    statusText: paused.responseStatusText ?? '',
    headers,
    mimeType: mimeTypeOf(headers) || 'application/octet-stream',
    startedAt: Date.now(),
  };
  const length = Number(headerValue(headers, 'content-length') ?? 0);
  if (length > LIMITS.bodyBytes) return { ...file, gap: 'too-large' };

  const { requestId } = paused;
  const { stream } = await session.send('Fetch.takeResponseBodyAsStream', { requestId });
  try {
    const body = await readStream(session, stream, onProgress);
    if (!body) return { ...file, gap: 'too-large' };
    return isCutShort(body.length, headers) ? { ...file, gap: 'truncated' } : { ...file, body };
  } catch {
    return { ...file, gap: 'truncated' };
  } finally {
    session.tell('IO.close', { handle: stream });
  }
}
