import { isOutsideScope, type Reason } from '../crawl/reasons';
import type { Entry } from '../store/records';
import { APPROVABLE, mayChangeData } from './guarded';
import { readableUrl } from './readable-url';

const UNREACHABLE: (Reason | undefined)[] = ['network-error', 'too-many-redirects'];

/** These say that the visitor was turned away, not that the link leads nowhere. */
const REFUSALS = [401, 403, 407, 429];

export function awaitsApproval({ outcome, reason }: Entry): boolean {
  return outcome === 'skipped' && !!reason && APPROVABLE.includes(reason);
}

function isBroken({ source, status = 0, reason, outcome }: Entry): boolean {
  if (source === 'start' || outcome === 'queued') return false;
  return status >= 400 ? !REFUSALS.includes(status) : UNREACHABLE.includes(reason);
}

interface Filter {
  label: string;
  matches(entry: Entry): boolean;
  /** What the list holds, where the label does not say it all. */
  help?: string;
}

export const FILTERS = {
  all: { label: 'All', matches: (entry) => !isOutsideScope(entry.reason) },
  captured: { label: 'Captured', matches: (entry) => entry.outcome === 'captured' },
  failed: { label: 'Failed', matches: (entry) => entry.outcome === 'failed' },
  skipped: {
    label: 'Skipped',
    matches: (entry) => entry.outcome === 'skipped' && !isOutsideScope(entry.reason),
  },
  queued: { label: 'Queued', matches: (entry) => entry.outcome === 'queued' },
  broken: {
    label: 'Broken links',
    matches: isBroken,
    help: 'Links that lead to an error or to no server, each with the page where it was first found.',
  },
  commands: {
    label: 'Skipped commands',
    matches: (entry) => entry.outcome === 'skipped' && mayChangeData(entry.reason),
    help: 'These look as if they change data or sign you out, so they were not sent. Approve sends one at once, as you.',
  },
  apis: {
    label: 'APIs',
    matches: (entry) => !!entry.api,
    help: 'OpenAPI, Swagger and GraphQL. Save a definition to give it to an API scanner.',
  },
  sitemap: {
    label: 'Sitemap only',
    matches: (entry) => entry.source === 'sitemap' && !isOutsideScope(entry.reason),
    help: 'A sitemap names these, but no captured page links to them.',
  },
  outside: {
    label: 'Out of scope',
    matches: (entry) => isOutsideScope(entry.reason),
    help: 'Linked from captured pages, but outside what this run was set to capture.',
  },
} satisfies Record<string, Filter>;

export type FilterName = keyof typeof FILTERS;

export const FILTER_NAMES = Object.keys(FILTERS) as FilterName[];

export function filterOf(name: FilterName): Filter {
  return FILTERS[name];
}

export function countByFilter(entries: Entry[]): Record<FilterName, number> {
  const counts = FILTER_NAMES.map((name) => [name, entries.filter(FILTERS[name].matches).length]);
  return Object.fromEntries(counts);
}

/** The entries that pass the filter and hold `text` in their title or URL. */
export function filterEntries(entries: Entry[], name: FilterName, text: string): Entry[] {
  const passing = entries.filter(FILTERS[name].matches);
  const wanted = text.trim().toLowerCase();
  if (!wanted) return passing;
  return passing.filter(({ title = '', url }) =>
    `${title}\n${url}\n${url.includes('%') ? readableUrl(url) : ''}`.toLowerCase().includes(wanted),
  );
}
