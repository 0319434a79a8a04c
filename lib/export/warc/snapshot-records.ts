import type { Bytes } from '../../capture/exchange';
import { readBody, unpackBody } from '../../store/bodies';
import type { Body, Capture, StoredResponse } from '../../store/records';
import { withoutFragment } from '../../text/fragment';
import type { ExportContext } from '../format';
import { unreadable } from '../stored-rows';
import type { PageRenderer } from './page-workers';
import { type Member, payloadOf, resourceRecord } from './record';

/** A capture, and the URL and time at which replay shows it. */
export interface ArchivedPage {
  capture: Capture;
  url: string;
  time: number;
  text?: string;
}

/** Writes what the browser showed as `resource` records, beside what the server sent. */
export class SnapshotRecords {
  /** When each document was first answered, and to which capture, by URL. */
  readonly #served = new Map<string, Pick<StoredResponse, 'startedAt' | 'captureId'>>();
  /** The captures that show the answer to a form, which replay cannot ask for by URL. */
  readonly #posted = new Set<number>();
  readonly #parts = new Set<string>();
  readonly #pageUrls: Set<string>;

  constructor(
    private readonly context: ExportContext,
    private readonly renderer: PageRenderer,
    private readonly wantsText: boolean,
  ) {
    this.#pageUrls = new Set(context.captures.map(({ url }) => withoutFragment(url)));
  }

  /** Must be told the responses that the export holds, up to a capture's own, before `of` gets it. */
  noteResponse({ url, method, status, kind, gap, startedAt, captureId }: StoredResponse): void {
    if (!this.#pageUrls.has(url) || gap || (status >= 300 && status < 400)) return;
    if (method === 'GET' && !this.#served.has(url)) this.#served.set(url, { startedAt, captureId });
    else if (method === 'POST' && kind === 'document') this.#posted.add(captureId);
  }

  async of(capture: Capture, body: Body): Promise<{ page: ArchivedPage; members: Member[] }> {
    const { db, problem } = this.context;
    const { id, url, version, kind, mimeType, capturedAt: time } = capture;
    const address = withoutFragment(url);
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

    // A route that only scripts ever showed has no response, and links to it would lead nowhere.
    const isRoute =
      version === 1 && address === url && !this.#served.has(url) && !this.#posted.has(id);
    const rendered = await this.renderer.render({
      capture,
      body,
      urls: isRoute ? [urn, url] : [urn],
      hasOwnResponse: served?.captureId === id,
      wantsText: this.wantsText,
    });
    for (const part of rendered.parts) {
      if (this.#parts.has(part.url)) continue;
      this.#parts.add(part.url);
      await add(part.url, part.type, part.bytes);
    }
    return {
      page: { capture, ...(isRoute ? { url, time } : shown), text: rendered.text },
      members: [...members, ...rendered.members],
    };
  }
}
