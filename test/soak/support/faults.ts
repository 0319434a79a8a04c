import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { LIMITS } from '../../../lib/crawl/limits';

type Fault = (response: ServerResponse, body: Buffer) => unknown;

/** "Endless" outlasts every limit of the product, and still stops by itself. */
const LONGEST_MS = 120_000;
const MOST_BYTES = 2 * LIMITS.bodyBytes;
const FLOOD = Buffer.alloc(2 ** 20, 'and so on ');

const firstHalf = (body: Buffer) => body.subarray(0, body.length / 2);

/** The pause lets the first half reach the page before the connection goes. */
async function breakOff(response, body: Buffer, headers: object, how: 'end' | 'resetAndDestroy') {
  response.writeHead(200, headers).write(firstHalf(body));
  await sleep(150);
  response.socket?.[how]();
}

async function goOn(response, body: Buffer, filler: Buffer, pauseMs: number) {
  const until = Date.now() + LONGEST_MS;
  response.write(firstHalf(body));
  for (let sent = 0; !response.destroyed && sent < MOST_BYTES && Date.now() < until; ) {
    if (response.writableLength < 8 * FLOOD.length) {
      response.write(filler);
      sent += filler.length;
    }
    await sleep(pauseMs);
  }
  response.destroy();
}

/** Ways to answer with `body`. Only "slow" delivers all of it. "reset" in a path would be a command. */
export const FAULTS: Record<string, Fault> = {
  async slow(response, body) {
    const step = Math.ceil(body.length / 8);
    for (let at = 0; at < body.length; at += step) {
      response.write(body.subarray(at, at + step));
      await sleep(100);
    }
    response.end();
  },
  severed: (response) => response.socket.resetAndDestroy(),
  'severed-midway': (response, body) =>
    breakOff(response, body, { 'content-length': body.length }, 'resetAndDestroy'),
  'severed-unmeasured'(response, body) {
    response.useChunkedEncodingByDefault = false;
    return breakOff(response, body, { connection: 'close' }, 'resetAndDestroy');
  },
  short: (response, body) => breakOff(response, body, { 'content-length': body.length }, 'end'),
  'short-chunks': (response, body) => breakOff(response, body, {}, 'end'),
  'short-gzip'(response, body) {
    const packed = gzipSync(body);
    const headers = { 'content-encoding': 'gzip', 'content-length': packed.length };
    return breakOff(response, packed, headers, 'end');
  },
  silent() {},
  stall: (response, body) => response.write(firstHalf(body)),
  trickle: (response, body) => goOn(response, body, Buffer.from('.'), 200),
  endless: (response, body) => goOn(response, body, FLOOD, 1),
};
