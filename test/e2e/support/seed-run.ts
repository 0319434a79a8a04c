import { parseSettings } from '../../../lib/settings/parse';
import type { Extension } from './extension';

/**
 * Fills the store with a finished run far larger than a test could crawl: `pages` small pages, and
 * `files` responses of `fileBytes` random bytes each.
 */
export async function seedRun(extension: Extension, { pages = 1, files = 0, fileBytes = 0 }) {
  const run = {
    id: crypto.randomUUID(),
    name: 'large.test',
    urls: ['http://large.test/'],
    settings: parseSettings(),
    formats: [],
    status: 'complete',
    siteCount: 1,
    counts: { queued: 0, captured: pages, skipped: 0, failed: 0, versions: pages, bytes: 0 },
    notices: [],
    createdAt: Date.now(),
    draglineVersion: '0',
    browserVersion: '0',
  };
  await extension.page.evaluate((run) => globalThis.dragline.db.runs.add(run), run);

  const BATCH = 1000;
  for (let start = 0; start < pages + files; start += BATCH) {
    await extension.page.evaluate(
      async (runId, start, end, pages, fileBytes) => {
        const { db } = globalThis.dragline;
        const rows = { storedBodies: [], bodyClaims: [], entries: [], captures: [], responses: [] };
        const captureId = (await db.captures.toCollection().lastKey()) ?? 1;
        let bodyId = (await db.storedBodies.toCollection().lastKey()) ?? 0;
        for (let i = start; i < end; i++) {
          const isPage = i < pages;
          const url = `http://large.test/section-${i % 200}/${isPage ? `page-${i}` : `photo-${i}.jpg`}`;
          const markup = [`<!doctype html><title>Page ${i}</title><p>Page ${i}`];
          const snapshot = { documents: [{ url, markup, references: [] }], assets: [] };
          const data = isPage
            ? new TextEncoder().encode(JSON.stringify(snapshot))
            : new Uint8Array(fileBytes);
          for (let at = 0; !isPage && at < fileBytes; at += 65_536)
            crypto.getRandomValues(data.subarray(at, at + 65_536));
          const hash = new Uint8Array(await crypto.subtle.digest('SHA-256', data)).toHex();
          const common = { runId, url, body: hash, size: data.length, status: 200 };
          rows.storedBodies.push({
            id: ++bodyId,
            hash,
            data,
            size: data.length,
            compressed: false,
          });
          rows.bodyClaims.push({ runId, bodyId, hash });
          if (isPage) {
            rows.entries.push({ runId, url, key: url, order: i, depth: 1, outcome: 'captured' });
            const page = { kind: 'page', mimeType: 'text/html', title: `Page ${i}`, version: 1 };
            rows.captures.push({ ...common, ...page, key: url, capturedAt: Date.now() });
          } else {
            const request = {
              method: 'GET',
              kind: 'image',
              requestHeaders: [],
              startedAt: Date.now(),
            };
            const answer = { statusText: 'OK', headers: [['content-type', 'image/jpeg']] };
            rows.responses.push({
              ...common,
              ...request,
              ...answer,
              mimeType: 'image/jpeg',
              captureId,
            });
          }
        }
        await db.transaction('rw', Object.keys(rows), () =>
          Promise.all(Object.entries(rows).map(([name, added]) => db.table(name).bulkPut(added))),
        );
      },
      run.id,
      start,
      Math.min(start + BATCH, pages + files),
      pages,
      fileBytes,
    );
  }
  return run.id;
}
