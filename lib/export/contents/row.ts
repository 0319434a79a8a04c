import { escapeUTF8 } from 'entities/escape';
import { explain, remedyFor } from '../../crawl/reasons';
import { flagOf } from '../../settings/table';
import { oneLine } from '../../text/one-line';
import { hrefBetween } from '../files/paths';
import type { PageLine } from '../page-lines';

const OUTCOME_LABELS = { failed: 'Failed', skipped: 'Skipped', queued: 'Not visited' };
const API_LABELS = { openapi: 'OpenAPI', swagger: 'Swagger', graphql: 'GraphQL' };
const MOST_MISSING_SHOWN = 3;

/** Also keeps a row on one line. */
const text = (value: string) => oneLine(escapeUTF8(value));
const link = (path: string, label: string) => `<a href="${hrefBetween('', path)}">${label}</a>`;
const tag = (label: string, tone = '') => `<span class="tag ${tone}">${label}</span>`;
const joined = (parts: (string | false | undefined)[], gap: string) =>
  parts.filter(Boolean).join(gap);

export function timeOf(iso: string): string {
  return `<time datetime="${iso}">${iso.slice(0, 10)} ${iso.slice(11, 19)} UTC</time>`;
}

function explanation({ reason, detail, status, finalUrl, foundOn, outcome }: PageLine): string {
  const why = reason && explain(reason).text;
  const setting = reason && remedyFor(reason, status);
  const particulars = detail ?? (reason === 'http-error' ? String(status) : undefined);
  const isMissed = outcome !== 'captured';
  return joined(
    [
      why && text(particulars ? `${why}: ${particulars}` : why),
      setting && `Setting: <code>${flagOf(setting)}</code>`,
      finalUrl && `Led to ${text(finalUrl)}`,
      isMissed && foundOn && `Found on ${text(foundOn)}`,
    ],
    ' · ',
  );
}

function missingFrom(missing: string[]): string {
  const more = missing.length - MOST_MISSING_SHOWN;
  const shown = text(missing.slice(0, MOST_MISSING_SHOWN).join(', '));
  return `Missing: ${shown}${more > 0 ? ` and ${more} more, named in pages.jsonl` : ''}`;
}

function extras({ screenshot, note, missing }: PageLine): (string | undefined)[] {
  return [
    screenshot && link(screenshot, 'Screenshot'),
    note && `<q>${text(note)}</q>`,
    missing && missingFrom(missing),
  ];
}

function versionOf(line: PageLine): string {
  const { path = '', version, capturedAt = '', difference } = line;
  const change = difference !== undefined && `${Number(difference.toPrecision(2))}% changed`;
  const parts = [link(path, `Version ${version}`), timeOf(capturedAt), change, ...extras(line)];
  return `<li>${joined(parts, ' · ')}</li>`;
}

/** One list item of the contents page, on one line. */
export function rowOf(line: PageLine, versions: PageLine[] = []): string {
  const { url, outcome, path, title, api, capturedAt } = line;
  const hasVersions = versions.length > 1;
  const tags = [
    outcome !== 'captured' && tag(OUTCOME_LABELS[outcome], outcome),
    line.reason === 'incomplete' && tag('Incomplete', 'skipped'),
    line.method && tag(line.method),
    api && tag(API_LABELS[api]),
    line.source === 'sitemap' && tag('Only in the sitemap'),
  ];
  const remarks = joined([explanation(line), ...(hasVersions ? [] : extras(line))], ' · ');
  return joined(
    [
      `<li class="${outcome}${api ? ' api' : ''}"><div>`,
      `<h2>${path ? link(path, text(title || url)) : text(url)}</h2>`,
      path && title && `<p>${text(url)}</p>`,
      remarks && `<p>${remarks}</p>`,
      hasVersions &&
        `<details><summary>${versions.length} versions</summary><ol>${versions.map(versionOf).join('')}</ol></details>`,
      `</div><div>${joined([...tags, capturedAt && timeOf(capturedAt)], '')}</div></li>`,
    ],
    '',
  );
}
