import { Dexie } from 'dexie';
import { IDBKeyRange, indexedDB } from 'fake-indexeddb';
import { snapshotFromHtml } from '../../../lib/capture/parse-html';
import { urlKey } from '../../../lib/crawl/identity';
import { parseSettings } from '../../../lib/settings/parse';
import { sha256 } from '../../../lib/store/bodies';
import { claimBodies } from '../../../lib/store/body-claims';
import { Database } from '../../../lib/store/database';
import { packBody } from '../../../lib/store/pack';

Object.assign(Dexie.dependencies, { indexedDB, IDBKeyRange });

// Node 20 lacks it, and without it no test would notice bytes that are read after being freed.
ArrayBuffer.prototype.transfer ??= function () {
  return structuredClone(this, { transfer: [this] });
};

export const TIME = Date.UTC(2026, 4, 6, 7, 8, 9);

const KINDS = { 'text/html': 'document', 'text/css': 'stylesheet', 'text/javascript': 'script' };

/** A run in a store of its own, filled record by record as a crawl would. */
export async function storedRun(more = {}) {
  const db = new Database(crypto.randomUUID());
  const run = {
    id: 'run',
    name: 'Site',
    urls: ['http://site.test/'],
    manual: false,
    settings: parseSettings(),
    formats: [],
    folder: '',
    status: 'complete',
    unattended: true,
    siteCount: 1,
    site: 0,
    counts: { queued: 0, captured: 0, skipped: 0, failed: 0, versions: 0, bytes: 0 },
    notices: [],
    createdAt: TIME,
    draglineVersion: '1.2.3',
    browserVersion: 'Browser 1',
    ...more,
  };
  await db.runs.add(run);
  await db.startLists.add({ runId: run.id, urls: [run.urls.map((url) => ({ url }))] });
  const absolute = (path) => new URL(path, 'http://site.test/').href;
  let captureId = 0;
  let seconds = 0;
  const nextSecond = () => TIME + 1000 * ++seconds;

  async function body(content, mimeType) {
    const bytes = new Uint8Array(Buffer.from(content));
    const hash = await sha256(bytes);
    await claimBodies(db, run.id, [await packBody(hash, bytes, mimeType)]);
    return { body: hash, size: bytes.length };
  }

  async function entry(path, fields) {
    const url = absolute(path);
    const base = { runId: run.id, key: urlKey(url), url, order: 0, site: 0, depth: 1, tries: 1 };
    await db.entries.put({ ...base, source: 'link', ...fields });
  }

  /** A response that the latest capture loaded. */
  async function response(path, mimeType, content, fields = {}) {
    const row = {
      runId: run.id,
      captureId,
      url: absolute(path),
      method: 'GET',
      kind: KINDS[mimeType] ?? 'other',
      requestHeaders: [],
      status: 200,
      statusText: 'OK',
      headers: [['Content-Type', mimeType]],
      mimeType,
      startedAt: nextSecond(),
      ...(content === undefined ? { size: 0 } : await body(content, mimeType)),
      ...fields,
    };
    await db.responses.add(row);
    return row;
  }

  async function capture(path, stored, fields) {
    const url = absolute(path);
    await entry(path, { outcome: 'captured' });
    const base = { runId: run.id, key: urlKey(url), url, version: 1, title: '', status: 200 };
    const row = { ...base, capturedAt: nextSecond(), ...stored, ...fields };
    captureId = await db.captures.add(row);
    return { ...row, id: captureId };
  }

  return {
    db,
    run,
    body,
    entry,
    response,
    redirect: (path, to) =>
      response(path, '', undefined, { status: 302, headers: [['Location', to]] }),

    /** `html` is markup or a snapshot. */
    async page(path, html, fields = {}) {
      const snapshot = typeof html === 'string' ? snapshotFromHtml(html, absolute(path)) : html;
      const stored = await body(JSON.stringify(snapshot), 'application/json');
      return capture(path, { kind: 'page', mimeType: 'text/html', ...stored }, fields);
    },

    async file(path, mimeType, content, headers = []) {
      const row = await capture(path, {
        kind: 'file',
        mimeType,
        ...(await body(content, mimeType)),
      });
      await response(path, mimeType, content, { kind: 'document', headers });
      return row;
    },

    /** Runs a format's writer into memory. */
    async write(writer, { captures, ...options } = {}) {
      const files = new Map();
      const problems = [];
      await writer({
        db,
        run,
        layout: 'offline',
        captures: captures ?? (await db.captures.toArray()),
        isWholeRun: !captures,
        baseName: 'out',
        signal: new AbortController().signal,
        redacted: (row) => row,
        progress() {},
        problem: (text) => problems.push(text),
        async createFile(name) {
          const chunks = [];
          return {
            write: async (bytes) => void chunks.push(Buffer.from(bytes)),
            close: async () => void files.set(name, Buffer.concat(chunks)),
          };
        },
        ...options,
      });
      return { files, file: [...files.values()][0], problems };
    },
  };
}
