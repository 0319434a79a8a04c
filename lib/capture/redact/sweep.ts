import { forgetIndexed } from '../../library/search/forget';
import { readBody, sha256 } from '../../store/bodies';
import { claimBodies, releaseBodies } from '../../store/body-claims';
import type { Database } from '../../store/database';
import { inBatches } from '../../store/in-batches';
import { packBody } from '../../store/pack';
import type { Capture, Hash, StartUrl, StoredResponse } from '../../store/records';
import { sitesOf } from '../../store/run-queries';
import type { Bytes } from '../exchange';
import { isOpaque } from './body';
import { editBytes, editText, findInBytes } from './edits';
import type { KnownSecrets } from './known-secrets';
import { replaceEntry } from './replace-entry';

/** Fields by which records find each other, or the run, and that hold nothing from a page. */
const LINKING = new Set(['id', 'runId', 'workflowId', 'screenshot', 'settings']);
const BATCH = 500;

/** Takes known secrets out of what a run stored before they were known. */
export class Sweep {
  /** Each body that was read, and what replaces it if it held a secret. */
  private readonly bodies = new Map<Hash, Pick<Capture, 'body' | 'size'> | undefined>();

  constructor(
    private readonly db: Database,
    private readonly runId: string,
    private readonly known: Pick<KnownSecrets, 'find'>,
  ) {}

  /** Pages, responses and the log. This is safe while the run goes on. */
  async content(): Promise<void> {
    const { db, runId } = this;
    for (const table of [db.captures, db.responses, db.log]) {
      const rows = db.table<Capture | StoredResponse, number>(table.name);
      const ids = await rows.where({ runId }).primaryKeys();
      for (const batch of inBatches(ids, BATCH)) {
        for (const row of await rows.bulkGet(batch)) {
          if (!row) continue;
          const changes = { ...this.changesTo(row, ['key', 'body']), ...(await this.newBody(row)) };
          if (Object.keys(changes).length === 0) continue;
          await this.update(table.name, row.id, changes);
        }
      }
    }
    await this.releaseOldBodies();
  }

  /** The run's entries and its own record. Keys may change, so nothing may be capturing. */
  async addresses(): Promise<void> {
    const { db, runId } = this;
    const tables = [db.runs, db.startLists, db.sites, db.entries, db.captures, db.privateValues];
    await db.transaction('rw', tables, async () => {
      const run = await db.runs.get(runId);
      const changes = run && this.changesTo(run);
      if (changes) await db.runs.update(runId, changes);
      const list = await db.startLists.get(runId);
      if (list && this.changesTo(list)) {
        const urls = list.urls.map((ofSite) => ofSite.map((it) => this.sweptStart(it)));
        await db.startLists.put({ runId, urls });
      }
      const sites = (await sitesOf(db, runId).toArray()).filter((it) => this.changesTo(it));
      await db.sites.bulkPut(sites.map((site) => this.copyOf(site)));
      const entries = db.entries.where('[runId+key]').between([runId, ''], [runId, '\uffff']);
      for (const entry of await entries.filter((it) => !!this.changesTo(it)).toArray()) {
        await replaceEntry(db, entry, { ...entry, ...this.changesTo(entry) });
      }
    });
  }

  /** An entry or a run as `addresses` will leave it, but with the keys that it has now. */
  copyOf<Row extends object>(row: Row): Row {
    return { ...row, ...this.changesTo(row, ['key', 'finalKey']) };
  }

  private sweptStart(start: StartUrl): StartUrl {
    return this.changesTo(start) ? { ...this.copyOf(start), isRedacted: true } : start;
  }

  private async update(table: string, id: number, changes: object): Promise<void> {
    const { db, runId } = this;
    await db.transaction('rw', [table, db.searchSegments, db.searchShards], async () => {
      const mark = table === db.responses.name && { redacted: true };
      await db.table(table).update(id, { ...changes, ...mark });
      if (table === db.captures.name) await forgetIndexed(db, runId, [id]);
    });
  }

  /** The same value comes back when it holds no secret. */
  private swept(value: unknown): unknown {
    if (typeof value === 'string') return editText(value, this.known.find(value));
    if (value instanceof Uint8Array) {
      return editBytes(
        value as Bytes,
        findInBytes(value as Bytes, (text) => this.known.find(text)),
      );
    }
    if (typeof value !== 'object' || value === null) return value;
    const changes = this.changesTo(value);
    return changes ? Object.assign(Array.isArray(value) ? [] : {}, value, changes) : value;
  }

  private changesTo<Row extends object>(row: Row, except: string[] = []): Partial<Row> | undefined {
    let changes: Record<string, unknown> | undefined;
    for (const [name, value] of Object.entries(row)) {
      if (LINKING.has(name) || except.includes(name)) continue;
      const swept = this.swept(value);
      if (Object.is(swept, value)) continue;
      changes ??= {};
      changes[name] = swept;
    }
    return changes as Partial<Row> | undefined;
  }

  private async newBody({ body: hash, mimeType, kind }: Capture | StoredResponse) {
    if (!hash || isOpaque(mimeType)) return undefined;
    if (this.bodies.has(hash)) return this.bodies.get(hash);
    this.bodies.set(hash, undefined);
    const { db, runId } = this;
    // A body that cannot be read holds nothing that an export could leak.
    const bytes = await readBody(db, hash).catch(() => undefined);
    const swept = bytes && (kind === 'page' ? this.sweptSnapshot(bytes) : this.swept(bytes));
    if (swept === bytes) return undefined;
    const body = await packBody(await sha256(swept as Bytes), swept as Bytes, mimeType);
    await claimBodies(db, runId, [body]);
    return this.bodies.set(hash, { body: body.hash, size: body.size }).get(hash);
  }

  private sweptSnapshot(bytes: Bytes): Bytes {
    const snapshot = JSON.parse(new TextDecoder().decode(bytes));
    const swept = this.swept(snapshot);
    return swept === snapshot ? bytes : new TextEncoder().encode(JSON.stringify(swept));
  }

  private async releaseOldBodies(): Promise<void> {
    const { db, runId } = this;
    const old = new Set([...this.bodies].flatMap(([hash, replaced]) => (replaced ? [hash] : [])));
    if (old.size === 0) return;
    await db.transaction(
      'rw',
      [db.storedBodies, db.bodyClaims, db.captures, db.responses],
      async () => {
        // A page that was on its way to the store meanwhile may still use one.
        await db.captures.where({ runId }).each(({ body }) => old.delete(body));
        await db.responses.where({ runId }).each(({ body }) => body && old.delete(body));
        await releaseBodies(db, runId, [...old]);
      },
    );
  }
}
