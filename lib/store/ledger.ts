import { isOutsideScope } from '../crawl/reasons';
import { detached } from '../text/detached';
import { claimBodies } from './body-claims';
import type { Database } from './database';
import type {
  Body,
  Capture,
  Counts,
  Entry,
  LogLine,
  PrivateValue,
  StoredResponse,
} from './records';
import { entriesOf } from './run-queries';

/** Names a stored response that was needed again. */
export type Reuse = Pick<StoredResponse, 'url' | 'body'>;

/** A capture with what it loaded: redacted, hashed and compressed, ready for a transaction. */
export interface Parcel {
  /** Left out for responses that came with no new version. */
  capture?: Omit<Capture, 'id' | 'runId' | 'version'>;
  responses: Omit<StoredResponse, 'id' | 'runId' | 'captureId'>[];
  bodies: Body[];
  reused?: Reuse[];
}

export function noCounts(): Counts {
  return { queued: 0, captured: 0, skipped: 0, failed: 0, versions: 0, bytes: 0 };
}

const PLACES_FOR_A_SITE = 2 ** 32;

interface Batch {
  entries: Map<string, Entry>;
  parcels: Parcel[];
  privateValues: PrivateValue[];
  lines: Omit<LogLine, 'id'>[];
  counts: Counts;
}

function emptyBatch(): Batch {
  return { entries: new Map(), parcels: [], privateValues: [], lines: [], counts: noCounts() };
}

/**
 * A run's entries in memory, and the one way in which entries and captures are written.
 * Changes made without an `await` between them land in the same transaction.
 */
export class Ledger {
  private batch = emptyBatch();
  private written: Promise<void> = Promise.resolve();
  private next?: Promise<void>;
  private nextOrder = 0;
  private readonly sites: { keys: Set<string>; queued: number }[] = [];
  /** How many entries are captured. */
  captured = 0;
  /** Keys of pages that are captured under the URL that redirected to them. */
  readonly finalKeys = new Set<string>();
  /** Keys of the entries that the guard has stopped, as it did so. */
  readonly commandKeys: string[] = [];

  private constructor(
    private readonly db: Database,
    readonly runId: string,
    private readonly entries: Map<string, Entry>,
    private readonly versions: Map<string, number>,
    private lastCaptureId: number,
  ) {
    for (const entry of entries.values()) {
      this.nextOrder = Math.max(this.nextOrder, (entry.order % PLACES_FOR_A_SITE) + 1);
      this.index(entry);
    }
  }

  static async open(db: Database, runId: string): Promise<Ledger> {
    const [entries, captures] = await Promise.all([
      entriesOf(db, runId).toArray(),
      db.captures.where({ runId }).toArray(),
    ]);
    return new Ledger(
      db,
      runId,
      new Map(entries.sort((a, b) => a.order - b.order).map((entry) => [entry.key, entry])),
      new Map(captures.map(({ key, version }) => [key, version])),
      captures.at(-1)?.id ?? 0,
    );
  }

  get(key: string): Entry | undefined {
    return this.entries.get(key);
  }

  all(): Entry[] {
    return [...this.entries.values()];
  }

  ofSite(site: number): Entry[] {
    return Array.from(this.sites[site]?.keys ?? [], (key) => this.entries.get(key) as Entry);
  }

  hasQueued(site: number): boolean {
    return (this.sites[site]?.queued ?? 0) > 0;
  }

  /** Adds an entry, or replaces the one with its key and takes that one's place in the order. */
  put(fields: Omit<Entry, 'runId' | 'order'>): Entry {
    const before = this.entries.get(fields.key);
    const order =
      before?.site === fields.site
        ? before.order
        : fields.site * PLACES_FOR_A_SITE + this.nextOrder++;
    const entry = { ...detached(fields), runId: this.runId, order };
    // Every entry stays in memory, so equal strings are shared.
    entry.key = before?.key ?? entry.key;
    if (entry.url === entry.key) entry.url = entry.key;
    if (before && !isOutsideScope(before.reason)) this.batch.counts[before.outcome] -= 1;
    if (!isOutsideScope(entry.reason)) this.batch.counts[entry.outcome] += 1;
    this.index(entry, before);
    this.entries.set(entry.key, entry);
    this.batch.entries.set(entry.key, entry);
    return entry;
  }

  /** Queues an entry again, without what its last visit showed. */
  queueAgain(entry: Entry, change: Partial<Entry> = {}): Entry {
    const { reason: _r, detail: _d, status: _s, finalUrl: _u, finalKey: _k, ...rest } = entry;
    return this.put({ ...rest, outcome: 'queued', tries: 0, ...change });
  }

  putPrivate(name: string, value: unknown): void {
    this.batch.privateValues.push({ owner: this.runId, name, value });
  }

  /** Tells of an entry that is put. A transaction of its own would hold up the next pages'. */
  log(level: LogLine['level'], text: string): void {
    this.batch.lines.push({ runId: this.runId, at: Date.now(), level, text });
  }

  add(parcel: Parcel): void {
    this.batch.parcels.push(parcel);
    if (parcel.capture) this.batch.counts.versions += 1;
    for (const { size } of parcel.bodies) this.batch.counts.bytes += size;
  }

  /**
   * Resolves when every change so far is on disk. Changes made while one transaction runs share
   * the next. After a failure, such as a full disk, every later commit fails too.
   */
  commit(): Promise<void> {
    this.next ??= this.written.then(() => {
      const { batch } = this;
      this.batch = emptyBatch();
      this.written = this.write(batch);
      this.next = undefined;
      return this.written;
    });
    return this.next;
  }

  private index(entry: Entry, before?: Entry): void {
    const site = this.sites[entry.site] ?? { keys: new Set(), queued: 0 };
    const former = before && this.sites[before.site];
    this.sites[entry.site] = site;
    if (former !== site) former?.keys.delete(entry.key);
    if (former && before.outcome === 'queued') former.queued -= 1;
    site.keys.add(entry.key);
    if (entry.reason === 'sign-out' || entry.reason === 'command') this.commandKeys.push(entry.key);
    if (entry.outcome === 'queued') site.queued += 1;
    this.captured += Number(entry.outcome === 'captured') - Number(before?.outcome === 'captured');
    if (before?.outcome === 'captured' && before.finalKey) this.finalKeys.delete(before.finalKey);
    if (entry.outcome === 'captured' && entry.finalKey) this.finalKeys.add(entry.finalKey);
  }

  private write({ entries, parcels, privateValues, lines, counts }: Batch): Promise<void> {
    if (entries.size + parcels.length + privateValues.length === 0) return Promise.resolve();
    const { db, runId } = this;
    const tables = [db.runs, db.entries, db.captures, db.responses, db.storedBodies, db.bodyClaims];
    return db.transaction('rw', [...tables, db.privateValues, db.log], async () => {
      const bodies = parcels.flatMap((parcel) => parcel.bodies);
      const captures = parcels.flatMap(({ capture }) =>
        capture ? [{ ...capture, runId, version: this.nextVersion(capture.key) }] : [],
      );
      const [ids] = await Promise.all([
        db.captures.bulkAdd(captures, { allKeys: true }),
        db.entries.bulkPut([...entries.values()]),
        db.privateValues.bulkPut(privateValues),
        db.log.bulkAdd(lines),
        claimBodies(db, runId, bodies),
        db.runs.update(runId, (run) => {
          for (const name of Object.keys(counts) as (keyof Counts)[]) {
            run.counts[name] += counts[name];
          }
        }),
      ]);
      await db.responses.bulkAdd(
        parcels.flatMap(({ capture, responses }) => {
          if (capture) this.lastCaptureId = ids.shift() as number;
          return responses.map((it) => ({ ...it, runId, captureId: this.lastCaptureId }));
        }),
      );
      await Promise.all(parcels.flatMap(({ reused = [] }) => reused.map(this.markShared)));
    });
  }

  private readonly markShared = ({ url, body }: Reuse): Promise<number> =>
    this.db.responses
      .where({ runId: this.runId, url })
      .reverse()
      .filter((response) => response.body === body)
      .limit(1)
      .modify({ shared: true });

  private nextVersion(key: string): number {
    const version = (this.versions.get(key) ?? 0) + 1;
    this.versions.set(key, version);
    return version;
  }
}
