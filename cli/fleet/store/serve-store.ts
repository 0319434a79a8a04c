import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import type { Store } from './store';

const NAME = /^[\w-]+\/[\w-]+\.[a-z]+$/;

export interface ServedStore {
  url: string;
  close(): void;
}

/** Offers the store to the extension, which has no files or keys, at a secret loopback address. */
export async function serveStore(
  store: Store,
  onFailure: (error: Error) => void = () => {},
): Promise<ServedStore> {
  const secret = `/${randomUUID()}`;
  const server = createServer(async (request, response) => {
    const { url = '', method } = request;
    const name = url.slice(secret.length + 1);
    const body = await buffer(request).catch(() => undefined);
    if (!url.startsWith(`${secret}/`) || !NAME.test(name) || !body)
      return void response.writeHead(404).end('The store has no such name.');
    try {
      if (method === 'PUT') await store.put(name, body);
      if (method === 'DELETE') await store.delete(name);
      const bytes = method === 'GET' ? await store.get(name) : undefined;
      response.writeHead(bytes ? 200 : 204).end(bytes);
    } catch (error) {
      onFailure(error as Error);
      response.writeHead(502).end((error as Error).message);
    }
  });
  // A connection that is closed as the browser sends on it would fail the request.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${secret}`,
    close: () => void server.close().closeAllConnections(),
  };
}
