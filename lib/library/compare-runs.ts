import { difference } from '../capture/compare/difference';
import { tokensOf } from '../capture/compare/tokens';
import { InputError } from '../protocol/input-error';
import { readSnapshot } from '../store/bodies';
import type { Database } from '../store/database';
import type { Capture, Entry } from '../store/records';
import { type Absence, absenceIn, type RunPages } from './absence';
import { allEntries } from './entries';
import type { OnProgress } from './jobs';

export interface PageChange {
  key: string;
  url: string;
  title: string;
  /** The capture to show: the newer run's, when it has one. */
  capture: Pick<Capture, 'id' | 'runId'>;
  /** The older run's capture, when both have one. */
  against?: number;
  /** Left out for files, which are compared as bytes. */
  percent?: number;
  /** What the other run knows of it, when only one captured it. */
  absence?: Absence;
  /** A stored copy is damaged. */
  isUnreadable?: true;
}

/** `unknown` holds the pages that one of the runs never reached, which proves nothing about them. */
export type ChangeKind = 'changed' | 'added' | 'removed' | 'unknown' | 'same';

export type Comparison = Record<ChangeKind, PageChange[]>;

const COMPARED_AT_ONCE = 16;

interface Side extends RunPages {
  /** Each URL's last version. */
  latest: Map<string, Capture>;
}

async function readSide(db: Database, runId: string): Promise<Side> {
  const run = await db.runs.get(runId);
  if (!run) throw new InputError('One of the runs is no longer in the library.');
  const captures = await db.captures.where({ runId }).toArray();
  const latest = new Map(captures.map((capture) => [capture.key, capture]));
  return { run, entries: await allEntries(db, runId), latest };
}

function changeOf({ id, runId, key, url, title }: Capture): PageChange {
  return { key, url, title, capture: { id, runId } };
}

async function comparePair(db: Database, old: Capture, now: Capture): Promise<PageChange> {
  const change = { ...changeOf(now), against: old.id };
  if (old.body === now.body) return { ...change, percent: 0 };
  if (old.kind === 'file' || now.kind === 'file') return change;
  try {
    const [before, after] = await Promise.all([readSnapshot(db, old), readSnapshot(db, now)]);
    return { ...change, percent: difference(tokensOf(before), tokensOf(after)) };
  } catch {
    return { ...change, isUnreadable: true };
  }
}

function onlyIn(side: Side, other: Side): PageChange[] {
  const absenceOf = absenceIn(other, side);
  return side.entries.flatMap((entry: Entry) => {
    const capture = side.latest.get(entry.key);
    if (!capture || other.latest.has(entry.key)) return [];
    return { ...changeOf(capture), absence: absenceOf(entry) };
  });
}

export async function compareRuns(
  db: Database,
  runIds: { older: string; newer: string },
  onProgress: OnProgress = () => {},
): Promise<Comparison> {
  const [older, newer] = [await readSide(db, runIds.older), await readSide(db, runIds.newer)];
  const result: Comparison = { changed: [], added: [], removed: [], unknown: [], same: [] };
  for (const change of onlyIn(newer, older)) {
    result[change.absence === 'unknown' ? 'unknown' : 'added'].push(change);
  }
  for (const change of onlyIn(older, newer)) {
    result[change.absence === 'unknown' ? 'unknown' : 'removed'].push(change);
  }

  const pairs = [...newer.latest.values()].flatMap((now) => {
    const old = older.latest.get(now.key);
    return old ? { old, now } : [];
  });
  for (let done = 0; done < pairs.length; done += COMPARED_AT_ONCE) {
    onProgress({ done, total: pairs.length });
    const batch = pairs.slice(done, done + COMPARED_AT_ONCE);
    for (const change of await Promise.all(
      batch.map(({ old, now }) => comparePair(db, old, now)),
    )) {
      if (change.isUnreadable) result.unknown.push(change);
      else result[change.percent === 0 ? 'same' : 'changed'].push(change);
    }
  }
  result.changed.sort((a, b) => (b.percent ?? 100) - (a.percent ?? 100));
  return result;
}
