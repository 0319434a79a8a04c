import { isAttachment } from '../browser/documents';
import type { Exchange } from '../capture/exchange';
import { byteText } from '../capture/redact/edits';
import { fetchFor } from '../crawl/own-requests';
import type { RunContext } from '../run/activity';
import { withoutFragment } from '../text/fragment';

const PDF = 'application/pdf';

const isPdf = ({ body }: Exchange): boolean =>
  !!body && byteText(body.subarray(0, 1024)).includes('%PDF-');

/** For a PDF that a tab shows, Chromium reports its viewer's markup in place of the file. */
export class Pdfs {
  /** Asking for one of these again would repeat a request or get something else. */
  private readonly spent = new Set<string>();
  private held?: Exchange;

  constructor(private readonly context: RunContext) {}

  withoutViewers(exchanges: Exchange[]): Exchange[] {
    return exchanges.filter((it) => {
      if (!it.isTopDocument || it.mimeType !== PDF || isPdf(it)) return true;
      this.context.keeper.redactor.learn({ exchanges: [it] });
      if (it.method !== 'GET') this.spent.add(it.url);
      return false;
    });
  }

  /** The file itself, as Firefox reports it. Its viewer admits no script to report the page. */
  holdIfShown(file: Exchange): boolean {
    const { isTopDocument, status, gap, mimeType, headers } = file;
    const isShown = isTopDocument && status === 200 && mimeType === PDF && !isAttachment(headers);
    if (!isShown || gap || !isPdf(file)) return false;
    this.held = file;
    return true;
  }

  async fetch(address: string): Promise<Exchange | undefined> {
    const url = withoutFragment(address);
    const { held } = this;
    this.held = undefined;
    if (held?.url === url) return held;
    if (this.spent.has(url)) return undefined;
    const exchanges = await fetchFor(this.context, this.context.aborted)(url, 'document').catch(
      () => [],
    );
    const file = exchanges.at(-1);
    if (file && !file.gap && isPdf(file)) return file;
    this.spent.add(url);
    return undefined;
  }
}
