import type { Bytes } from '../capture/exchange';
import { fromPacket, toPacket } from './packet';

/** The folder or bucket that all machines share, as the command offers it at a loopback address. */
export class SharedStore {
  constructor(private readonly address: string) {}

  async put(name: string, value: unknown): Promise<void> {
    await this.request('PUT', name, await toPacket(value));
  }

  async get<Value>(name: string): Promise<Value | undefined> {
    const response = await this.request('GET', name);
    if (response.status === 204) return undefined;
    return fromPacket(new Uint8Array(await response.arrayBuffer()));
  }

  async delete(name: string): Promise<void> {
    await this.request('DELETE', name);
  }

  private async request(method: string, name: string, body?: Bytes): Promise<Response> {
    const options = { method, body, credentials: 'omit', cache: 'no-store' } as const;
    const response = await fetch(`${this.address}/${name}`, options);
    if (!response.ok) throw new Error(await response.text());
    return response;
  }
}
