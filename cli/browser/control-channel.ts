import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer, request as post } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import type { BridgeReply, BridgeRequest, Carrier } from '../bridge';
import { BrowserClosed } from './browser-closed';
import { isListening } from './profile';

/**
 * Whoever reaches the channel commands a signed-in browser. So it is no TCP port but a socket in a
 * folder of this user's alone, and, as Windows has only named pipes, it also asks for a key.
 */
interface Address {
  socketPath: string;
  key: string;
}

const addressFile = (profile: string) => join(profile, 'DraglineControl');

/** Lets other commands on the profile use this browser, until the returned function is called. */
export async function serveControl(profile: string, carry: Carrier): Promise<() => void> {
  // Not in the profile, whose path may be longer than a socket's can be.
  const folder = mkdtempSync(join(tmpdir(), 'dragline-'));
  const socketPath =
    process.platform === 'win32'
      ? `\\\\.\\pipe\\dragline-${randomUUID()}`
      : join(folder, 'control');
  const address: Address = { socketPath, key: randomUUID() };

  const server = createServer(async (request, response) => {
    try {
      if (request.headers.authorization !== address.key) return void response.writeHead(403).end();
      response.end(JSON.stringify(await carry((await json(request)) as BridgeRequest)));
    } catch {
      response.destroy();
    }
  });
  await once(server.listen(socketPath), 'listening');
  rmSync(addressFile(profile), { force: true });
  writeFileSync(addressFile(profile), JSON.stringify(address), { mode: 0o600, flag: 'wx' });

  return () => {
    server.close().closeAllConnections();
    for (const path of [addressFile(profile), folder])
      rmSync(path, { recursive: true, force: true });
  };
}

function readAddress(profile: string): Address | undefined {
  try {
    const address: Address = JSON.parse(readFileSync(addressFile(profile), 'utf8'));
    // After a crash the file is left over, and another user could have made a socket at its path.
    const isOurs = !process.getuid || statSync(address.socketPath).uid === process.getuid();
    return isOurs ? address : undefined;
  } catch {
    return undefined;
  }
}

/** The way to the browser that `open` has left running on the profile, if there is one. */
export async function connectControl(profile: string): Promise<Carrier | undefined> {
  const address = readAddress(profile);
  if (!address || !(await isListening(address.socketPath))) return undefined;
  const { socketPath, key } = address;
  return async (request) => {
    try {
      const call = post({
        socketPath,
        method: 'POST',
        headers: { authorization: key },
        agent: false,
      });
      const [response] = await once(call.end(JSON.stringify(request)), 'response');
      return (await json(response)) as BridgeReply;
    } catch {
      throw new BrowserClosed();
    }
  };
}
