import { escapeUTF8 as text } from 'entities/escape';
import type { Bytes } from '../../capture/exchange';
import { STATUS_LABELS } from '../../run/status';
import { ByteList } from '../byte-list';
import type { ExportContext } from '../format';
import type { PageLine } from '../page-lines';
import { statusOf } from '../run-description';
import { browseRows } from './browse-rows';
import { rowOf, timeOf } from './row';
import { STYLE } from './style';

const FILTERS = {
  all: 'All',
  captured: 'Captured',
  failed: 'Failed',
  skipped: 'Skipped',
  queued: 'Not visited',
  api: 'API definitions',
};
type Filter = keyof typeof FILTERS;

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/**
 * The ZIP's index.html. Its rows stand in a <noscript>, one on each line: without scripts they are
 * all shown, and with them they stay cheap text, of which only those in view become elements.
 */
export class ContentsPage {
  /** The versions of each captured page. */
  readonly #pages = new Map<string, PageLine[]>();
  readonly #otherRows = new ByteList();
  readonly #counts = { all: 0, captured: 0, failed: 0, skipped: 0, queued: 0, api: 0 };

  /** `key` tells which lines are versions of one page. */
  add(line: PageLine, key: string): void {
    const versions = line.outcome === 'captured' ? this.#pages.get(key) : undefined;
    if (versions) return void versions.push(line);
    if (line.outcome === 'captured') this.#pages.set(key, [line]);
    else this.#otherRows.addLine(rowOf(line));
    this.#counts.all++;
    this.#counts[line.outcome]++;
    if (line.api) this.#counts.api++;
  }

  finish(context: ExportContext, problems: string[]): Bytes {
    const page = new ByteList();
    page.addLine(this.#top(context, problems));
    for (const versions of this.#pages.values()) {
      page.addLine(rowOf(versions[0] as PageLine, versions));
    }
    page.add(this.#otherRows.take());
    page.addLine(`</ul></noscript>
<p id="empty" hidden>Nothing matches. Try fewer words, or another filter.</p>
<button id="more" type="button" hidden>Show more</button>
</main>
<script>(${browseRows})()</script>
</html>`);
    return page.take();
  }

  #filters(): string {
    return (Object.keys(FILTERS) as Filter[])
      .filter((name) => name === 'all' || this.#counts[name] > 0)
      .map(
        (name) =>
          `<label><input type="radio" name="filter" value="${name}"${name === 'all' ? ' checked' : ''}>` +
          `${FILTERS[name]} <b>${this.#counts[name].toLocaleString('en')}</b></label>`,
      )
      .join('');
  }

  #top({ run, isWholeRun, layout }: ExportContext, problems: string[]): string {
    const notices = isWholeRun ? run.notices.map((notice) => notice.text) : [];
    if (!isWholeRun) notices.push('This archive holds only a part of the run.');
    if (layout === 'raw') {
      notices.push(
        'These pages are as captured: opening one runs its scripts and uses the network.',
      );
    }
    if (problems.length > 0) {
      notices.push(`Stored records that could not be read: ${problems.length}. See log.txt.`);
    }
    const began = timeOf(new Date(run.startedAt ?? run.createdAt).toISOString());
    return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="referrer" content="no-referrer">
<title>${text(run.name)} · Dragline archive</title>
<style>${STYLE}</style>
<header>
<p class="brand">Dragline archive</p>
<h1>${text(run.name)}</h1>
<p>${run.manual ? 'Recorded' : 'Crawled'} ${began} · ${STATUS_LABELS[statusOf(run)]} · Dragline ${text(run.draglineVersion)}</p>
<nav aria-label="Files about this archive">${['pages.jsonl', 'run.json', 'log.txt', 'SHA256SUMS'].map((name) => `<a href="${name}">${name}</a>`).join('')}</nav>
${notices.map((notice) => `<p class="notice">${text(notice)}</p>`).join('')}
</header>
<main>
<form role="search" hidden>
<input type="search" name="words" aria-label="Search" placeholder="Search titles, addresses and reasons" autocomplete="off">
<div role="radiogroup" aria-label="Show">${this.#filters()}<output></output></div>
</form>
<ul id="rows"></ul>
<noscript><ul>`;
  }
}
