import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createWriteStream, rmSync } from 'node:fs';
import { rename, stat } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';

const WRITE_BUFFER_BYTES = 4 * 1024 * 1024;

/**
 * Writes to `path` what `send` makes the browser PUT to a one-time loopback address. That streams
 * from disk to disk, where the debugging protocol would turn every byte into base64 and JSON.
 */
async function receive(path: string, send: (url: string) => Promise<unknown>): Promise<void> {
  const secret = `/${randomUUID()}`;
  let written: Promise<void> | undefined;
  const accept = (request: IncomingMessage, response: ServerResponse) => {
    if (request.url !== secret || written) return void response.writeHead(404).end();
    const file = createWriteStream(path, {
      flags: 'wx',
      flush: true,
      highWaterMark: WRITE_BUFFER_BYTES,
    });
    written = pipeline(request, file);
    written.then(
      () => response.end(),
      () => response.destroy(),
    );
  };
  const server = createServer({ requestTimeout: 0 }, accept);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    await send(`http://127.0.0.1:${(server.address() as AddressInfo).port}${secret}`);
  } finally {
    server.close().closeAllConnections();
    // When the disk is at fault, this error says so; the browser saw only a broken connection.
    await written;
  }
}

/** The file takes its name only once all of it is on disk. */
export async function receiveFile(
  { path, size }: { path: string; size: number },
  send: (url: string) => Promise<unknown>,
): Promise<void> {
  const partial = join(dirname(path), `.dragline-${randomUUID()}.part`);
  const removePartial = () => rmSync(partial, { force: true });
  process.once('exit', removePartial);
  try {
    await receive(partial, send);
    if ((await stat(partial)).size !== size) throw new Error('it arrived incomplete');
    await rename(partial, path);
  } finally {
    process.off('exit', removePartial);
    removePartial();
  }
}
