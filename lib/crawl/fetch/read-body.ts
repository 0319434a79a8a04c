import { isStreamType } from '../../browser/documents';
import { type Bytes, type Exchange, joinBytes } from '../../capture/exchange';
import { LIMITS } from '../limits';
import { inSteps } from '../progress';

type Body = Pick<Exchange, 'body' | 'gap'>;

/** Reads a stream to its end, or until it passes `limit` bytes or breaks off. */
export async function readUpTo(
  stream: ReadableStream<Bytes>,
  limit: number,
  onProgress?: () => void,
): Promise<Body> {
  const noteSize = inSteps(onProgress);
  const reader = stream.getReader();
  const chunks: Bytes[] = [];
  let size = 0;
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      if (size + read.value.length > limit) {
        await reader.cancel();
        return { gap: 'too-large' };
      }
      chunks.push(read.value);
      size += read.value.length;
      noteSize(size);
    }
    return { body: joinBytes(chunks) };
  } catch {
    return { body: joinBytes(chunks), gap: 'truncated' };
  }
}

export async function readBody(
  { body, headers }: Response,
  signal: AbortSignal,
  onProgress?: () => void,
): Promise<Body> {
  if (!body) return { body: new Uint8Array() };
  const isStream = isStreamType(headers.get('content-type') ?? '');
  if (isStream || Number(headers.get('content-length')) > LIMITS.bodyBytes) {
    await body.cancel();
    return { gap: isStream ? 'stream' : 'too-large' };
  }
  const read = await readUpTo(body, LIMITS.bodyBytes, onProgress);
  signal.throwIfAborted();
  return read;
}
