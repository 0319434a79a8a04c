import type { Bytes } from '../../capture/exchange';
import type { Snapshot } from '../../page/snapshot/format';
import { parseSnapshot, readBody, unpackBody } from '../../store/bodies';
import type { Body, Capture, StoredResponse } from '../../store/records';
import { extensionOf } from '../files/url-paths';
import type { ExportContext } from '../format';
import { responsesSeenBy } from '../offline/seen-responses';
import { splitFragment } from '../offline/targets';
import { renderSnapshot } from '../snapshot-parts';
import { unreadable } from '../stored-rows';
import { type Member, payloadOf, resourceRecord } from './record';

/** Replay rewrites only http(s) URLs, so frames and assets get a host that cannot exist. */
const PARTS_ORIGIN = 'https://snapshots.dragline.invalid/';
const HTML = 'text/html; charset=utf-8';

/** A capture, and the URL and time at which replay shows it. */
export interface ArchivedPage {
  capture: Capture;
  url: string;
  time: number;
  snapshot?: Snapshot;
}

/** Writes what the browser showed as `resource` records, beside what the server sent. */
export class SnapshotRecords {
  /** When each document was first answered, and to which capture, by URL. */
  readonly #served = new Map<string, Pick<StoredResponse, 'startedAt' | 'captureId'>>();
  /** The captures that show the answer to a form, which replay cannot ask for by URL. */
  readonly #posted = new Set<number>();
  readonly #parts = new Set<string>();
  readonly #pageUrls: Set<string>;

  constructor(private readonly context: ExportContext) {
    this.#pageUrls = new Set(context.captures.map(({ url }) => splitFragment(url)[0]));
  }

  /** Must be told each response that the export holds, before the first call of `of`. */
  noteResponse({ url, method, status, kind, gap, startedAt, captureId }: StoredResponse): void {
    if (!this.#pageUrls.has(url) || gap || (status >= 300 && status < 400)) return;
    if (method === 'GET' && !this.#served.has(url)) this.#served.set(url, { startedAt, captureId });
    else if (method === 'POST' && kind === 'document') this.#posted.add(captureId);
  }

  async of(capture: Capture, body: Body): Promise<{ page: ArchivedPage; members: Member[] }> {
    const { db, problem } = this.context;
    const { id, url, version, kind, mimeType, capturedAt: time } = capture;
    const [address] = splitFragment(url);
    const members: Member[] = [];
    const add = async (url: string, type: string, bytes: Bytes) => {
      const payload = await payloadOf(bytes, !type.startsWith('image/'));
      members.push(await resourceRecord({ url, time, type }, payload));
    };
    const served = version === 1 && !this.#posted.has(id) ? this.#served.get(address) : undefined;
    // Replay drops a fragment, which here may be a route.
    const named = url.replace('#', '%23');
    const urn = `urn:dragline:snapshot:${id}:${named}`;
    const shown = served ? { url, time: served.startedAt } : { url: urn, time };

    if (capture.screenshot) {
      await readBody(db, capture.screenshot).then(
        (png) => add(`urn:fullPage:${named}`, 'image/png', png),
        (error) => problem(unreadable(`The screenshot of ${url}`, error)),
      );
    }
    if (kind === 'file') {
      if (!served) await add(urn, mimeType, await unpackBody(body));
      return { page: { capture, ...shown }, members };
    }

    const snapshot = parseSnapshot(await unpackBody(body));
    // Its response says all that such a snapshot would.
    if (snapshot.asServed && served?.captureId === id) {
      return { page: { capture, ...shown, snapshot }, members };
    }
    const seen = responsesSeenBy(db, capture);
    // An unreadable body was reported when its own record was due.
    const read = (url: string) => seen(url).catch(() => undefined);
    const html = await renderSnapshot(snapshot, 'offline', {
      resolvers: (_isTop, partOf) => [(target) => partOf(target) ?? target.url, read],
      place: async ({ bytes, mimeType: type, hash }) => {
        const partUrl = PARTS_ORIGIN + hash + extensionOf(type);
        const isNew = !this.#parts.has(partUrl);
        this.#parts.add(partUrl);
        if (isNew) await add(partUrl, type === 'text/html' ? HTML : type, bytes);
        return partUrl;
      },
    });
    await add(urn, HTML, html);
    // A route that only scripts ever showed has no response, and links to it would lead nowhere.
    if (version === 1 && address === url && !this.#served.has(url) && !this.#posted.has(id)) {
      await add(url, HTML, html);
      return { page: { capture, url, time, snapshot }, members };
    }
    return { page: { capture, ...shown, snapshot }, members };
  }
}
