import { type Bytes, joinBytes } from '../capture/exchange';
import { gunzip } from '../store/bodies';
import { gzip } from '../store/pack';

const LINE_FEED = 10;

/** A value with bytes in it as one line of JSON, followed by those bytes, gzipped. */
export function toPacket(value: unknown): Promise<Bytes> {
  const starts = new Map<Bytes, number>();
  let end = 0;
  const json = JSON.stringify(value, (_, part) => {
    if (!(part instanceof Uint8Array)) return part;
    const bytes = part as Bytes;
    if (!starts.has(bytes)) {
      starts.set(bytes, end);
      end += bytes.length;
    }
    return { $start: starts.get(bytes), $length: bytes.length };
  });
  return gzip(joinBytes([new TextEncoder().encode(`${json}\n`), ...starts.keys()]));
}

export async function fromPacket<Value>(packet: Bytes): Promise<Value> {
  const bytes = await gunzip(packet);
  const first = bytes.indexOf(LINE_FEED) + 1;
  // A copy, because IndexedDB stores the whole buffer behind a view.
  return JSON.parse(new TextDecoder().decode(bytes.subarray(0, first)), (_, part) =>
    part?.$start === undefined
      ? part
      : bytes.slice(first + part.$start, first + part.$start + part.$length),
  );
}
