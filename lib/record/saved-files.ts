import { startsDownload } from '../browser/documents';
import { type Bytes, type Exchange, headerValue } from '../capture/exchange';
import type { PostBody } from '../crawl/link';
import { fetchFor } from '../crawl/own-requests';
import type { RunContext } from '../run/activity';

const MOST_REMEMBERED = 5;

/** A download that has ended. */
export interface SavedFile {
  url: string;
  name: string;
  /** Left out when it is not whole. */
  size?: number;
  /** As a tab read it. */
  body?: Bytes;
}

export function postOf({ method, requestHeaders, requestBody }: Exchange): PostBody | undefined {
  if (method !== 'POST') return undefined;
  const contentType = headerValue(requestHeaders, 'content-type') ?? '';
  return { contentType, body: new TextDecoder().decode(requestBody) };
}

/** Finds the response behind a file that the user downloaded. */
export class SavedFiles {
  /** The news of a download comes apart from its response, and later. */
  private recent: Exchange[] = [];

  constructor(private readonly context: RunContext) {}

  /** Chromium reports a navigation that became a download as a response that broke off. */
  withoutStubs(exchanges: Exchange[]): Exchange[] {
    const files = exchanges.filter(
      ({ kind, status, headers, mimeType }) =>
        kind === 'document' &&
        status === 200 &&
        (mimeType !== 'text/html' || startsDownload(status, headers)),
    );
    this.recent = [...this.recent, ...files].slice(-MOST_REMEMBERED);
    const stubs = files.filter((it) => it.gap && startsDownload(it.status, it.headers));
    this.context.keeper.redactor.learn({ exchanges: stubs });
    return exchanges.filter((it) => !stubs.includes(it));
  }

  /** The request that a recorded tab made for `url`. */
  seen(url: string): Exchange | undefined {
    return this.recent.findLast((it) => it.url === url);
  }

  /** Nothing unless it has the size of what the user got: a second request may bring anything. */
  async read({ url, size, body }: SavedFile): Promise<Exchange | undefined> {
    if (size === undefined) return undefined;
    const isSame = (it?: Exchange): boolean =>
      it?.status === 200 && !it.gap && it.body?.length === size;
    const seen = this.seen(url);
    const first = seen && body ? { ...seen, body, gap: undefined } : seen;
    if (isSame(first)) return first;
    if (!url.startsWith('http') || (seen && seen.method !== 'GET')) return undefined;
    const again = await fetchFor(this.context, this.context.aborted)(url, 'document').catch(
      () => [],
    );
    return again.slice(-1).find(isSame);
  }
}
