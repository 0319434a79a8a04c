import type { Exchange } from '../capture/exchange';
import { byteText } from '../capture/redact/edits';
import { fetchFor } from '../crawl/own-requests';
import type { RunContext } from '../run/activity';

const isPdf = ({ body }: Exchange): boolean =>
  !!body && byteText(body.subarray(0, 1024)).includes('%PDF-');

/** For a PDF that a tab shows, Chromium reports its viewer's markup in place of the file. */
export class Pdfs {
  /** Asking for one of these again would repeat a request or get something else. */
  private readonly spent = new Set<string>();

  constructor(private readonly context: RunContext) {}

  withoutViewers(exchanges: Exchange[]): Exchange[] {
    return exchanges.filter((it) => {
      if (!it.isTopDocument || it.mimeType !== 'application/pdf' || isPdf(it)) return true;
      this.context.keeper.redactor.learn({ exchanges: [it] });
      if (it.method !== 'GET') this.spent.add(it.url);
      return false;
    });
  }

  async fetch(address: string): Promise<Exchange | undefined> {
    const url = address.replace(/#.*/, '');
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
