import { InputError } from '../../lib/protocol/input-error';
import type { FleetRole, Run } from '../../lib/store/records';
import { parseRedisUrl, type RedisAddress } from './redis';
import { type OpenStore, openStore } from './store/open-store';

export interface FleetOptions {
  redis?: string;
  store?: string;
}

/** What the machines of a run have in common. */
export interface Fleet {
  redis: RedisAddress;
  store: OpenStore;
}

export function parseFleet({ redis, store }: Required<FleetOptions>): Fleet {
  return { redis: parseRedisUrl(redis), store: openStore(store) };
}

type Given = FleetOptions & { signIn?: boolean; cookies?: string };

/** The fleet that a crawl is to use, if it names one. */
export function fleetToCoordinate(options: Given): Fleet | undefined {
  const { redis, store, signIn, cookies } = options;
  if (redis === undefined && store === undefined) return undefined;
  if (redis === undefined || store === undefined)
    throw new InputError('--redis and --store go together. Give both.');
  if (signIn || cookies !== undefined) {
    throw new InputError(
      `${signIn ? '--sign-in' : '--cookies'} cannot be used with --redis: no sign-in is passed between machines. Give each worker --cookies.`,
    );
  }
  return parseFleet({ redis, store });
}

/** A run stays as it began, because its queued tokens are either all here or all with workers. */
export function fleetToResume({ id, fleet }: Run, options: Given): Fleet | undefined {
  if (fleet?.role === 'coordinator') return fleetToCoordinate({ ...fleet, ...options });
  if (options.redis === undefined && options.store === undefined) return undefined;
  throw new InputError(
    `Run ${id} began without --redis and --store, so it cannot go on with them.`,
  );
}

/** What a run keeps, so that `resume` finds its workers again. */
export function roleIn({ redis, store }: Fleet): FleetRole {
  return { role: 'coordinator', redis: redis.shown, store: store.address };
}
