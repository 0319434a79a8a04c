import { type Collection, Dexie } from 'dexie';
import type { Database } from './database';
import type { BodyClaim, Entry, LogLine, PrivateValue, StoredSite } from './records';

/** The range of a compound key that starts with `first`. */
function startingWith(first: string): [lower: unknown[], upper: unknown[]] {
  return [
    [first, Dexie.minKey],
    [first, Dexie.maxKey],
  ];
}

export function entriesOf(db: Database, runId: string): Collection<Entry, [string, string]> {
  return db.entries.where('[runId+key]').between(...startingWith(runId));
}

export function sitesOf(db: Database, runId: string): Collection<StoredSite, [string, number]> {
  return db.sites.where('[runId+index]').between(...startingWith(runId));
}

export function claimsOf(db: Database, runId: string): Collection<BodyClaim, [string, number]> {
  return db.bodyClaims.where('[runId+bodyId]').between(...startingWith(runId));
}

export function privateValuesOf(
  db: Database,
  owner: string,
): Collection<PrivateValue, [string, string]> {
  return db.privateValues.where('[owner+name]').between(...startingWith(owner));
}

export async function readPrivate<Value>(
  db: Database,
  owner: string,
  name: string,
): Promise<Value | undefined> {
  return (await db.privateValues.get([owner, name]))?.value as Value | undefined;
}

export async function writeLog(
  db: Database,
  runId: string,
  level: LogLine['level'],
  text: string,
): Promise<void> {
  await db.log.add({ runId, at: Date.now(), level, text });
}
