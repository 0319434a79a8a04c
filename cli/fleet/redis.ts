import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis, RedisOptions } from 'ioredis';
import { decodeComponent } from '../../lib/crawl/parameters';
import { InputError } from '../../lib/protocol/input-error';
import { Failure } from '../failure';
import type { Terminal } from '../terminal/terminal';

const CONNECT_MS = 10_000;
const RECONNECT_MS = 500;
const PARTING_MS = 3000;
const PING_MS = 2000;
/** A machine that lost power closes no connection, so a member that is silent has gone. */
const SILENT_SECONDS = 10;

export type Role = 'coordinator' | 'worker';

export interface RedisAddress {
  /** Without its password, so it can be shown and kept. */
  shown: string;
  options: Pick<RedisOptions, 'host' | 'port' | 'db' | 'username' | 'password' | 'tls'>;
}

export interface Connection {
  client: Redis;
  /** The names of those who are connected to the same database. */
  members(role: Role): Promise<string[]>;
  /** Does `last` if Redis answers soon, and closes every connection. */
  close(last?: () => Promise<unknown>): Promise<void>;
}

/** No message quotes `given`, which may hold a password anywhere if it is malformed. */
export function parseRedisUrl(given: string): RedisAddress {
  const url = URL.parse(given.includes('://') ? given : `redis://${given}`);
  const isWhole = url?.hostname && /^(\/\d*)?$/.test(url.pathname + url.search + url.hash);
  if (!url || !isWhole || !/^rediss?:$/.test(url.protocol)) {
    throw new InputError(
      '--redis must be redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS. Percent-encode the marks in a password, or set DRAGLINE_REDIS_PASSWORD.',
    );
  }
  // As for redis-cli, what stands alone before the @ is a password.
  const [user, password] =
    /\/\/[^:]*@/.test(url.href) && !given.includes(':@')
      ? ['', url.username]
      : [url.username, url.password];
  return {
    shown: `${url.protocol}//${user && `${user}:@`}${url.host}${url.pathname}`,
    options: {
      host: url.hostname.replace(/[[\]]/g, ''),
      port: Number(url.port || 6379),
      db: Number(url.pathname.slice(1)),
      username: decodeComponent(user) || undefined,
      password: decodeComponent(password) || process.env.DRAGLINE_REDIS_PASSWORD,
      tls: url.protocol === 'rediss:' ? {} : undefined,
    },
  };
}

function causeOf({ code, message }: NodeJS.ErrnoException): string {
  if (/^(NOAUTH|WRONGPASS)/.test(message))
    return 'it wants another password. Give that in --redis or DRAGLINE_REDIS_PASSWORD';
  if (code === 'ECONNREFUSED') return 'the connection was refused. Is it running?';
  return code === 'ENOTFOUND' ? 'its name is not known' : message || String(code);
}

function membersIn(list: string, role: Role, db: number): string[] {
  const names = list.split('\n').flatMap((line) => {
    const client = Object.fromEntries(line.split(' ').map((field) => field.split('=')));
    const [, name] = client.name?.split(`dragline-${role}:`) ?? [];
    return name && Number(client.db) === db && Number(client.idle) < SILENT_SECONDS ? name : [];
  });
  return [...new Set<string>(names)];
}

/** Fails at once when Redis is down. Once connected, it waits out any outage and says so. */
export async function connectRedis(
  { shown, options }: RedisAddress,
  { role, name }: { role: Role; name: string },
  terminal: Terminal,
): Promise<Connection> {
  const { Redis } = await import('ioredis');
  let isOpen = false;
  const client = new Redis({
    ...options,
    connectionName: `dragline-${role}:${name}`,
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => (isOpen ? RECONNECT_MS : null),
  });
  const members = async (of: Role): Promise<string[]> =>
    membersIn(String(await client.client('LIST')), of, options.db ?? 0);
  try {
    await new Promise((resolve, reject) => {
      client.on('error', reject);
      client
        .connect()
        .then(() => members(role))
        .then(resolve, reject);
      setTimeout(() => reject(new Error('it does not answer')), CONNECT_MS).unref();
    });
  } catch (error) {
    client.disconnect();
    throw new Failure(
      `Cannot use Redis at ${shown}: ${causeOf(error as Error).replace(/[^.?]$/, '$&.')}`,
    );
  }
  isOpen = true;

  let isLost = false;
  const pinging = setInterval(() => isLost || client.ping().catch(() => {}), PING_MS);
  client.on('reconnecting', () => {
    if (!isLost) terminal.alert(`Lost Redis at ${shown}. Waiting for it to come back.`);
    isLost = true;
  });
  client.on('ready', () => {
    if (isLost) terminal.alert('Redis is back.');
    isLost = false;
  });
  return {
    client,
    members,
    async close(last) {
      isOpen = false;
      clearInterval(pinging);
      await Promise.race([last?.().catch(() => {}), sleep(PARTING_MS, undefined, { ref: false })]);
      client.disconnect();
    },
  };
}
