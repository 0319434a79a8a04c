import type { ComponentChildren, VNode } from 'preact';
import { urlKey } from '../../../lib/crawl/identity';
import type { LinkSource } from '../../../lib/crawl/link';
import { readableUrl } from '../../../lib/library/readable-url';
import type { Capture, Entry } from '../../../lib/store/records';
import { formatSize } from '../../../lib/text/amounts';
import { db } from '../../database';
import { formatTime } from '../../format';
import { linkToPage } from '../route';
import { OUTCOMES, reasonOf, settingFor } from '../run/outcome';
import { useLoaded } from '../use-loaded';

const SOURCES: Record<LinkSource, string> = {
  start: 'A start URL',
  link: 'A link',
  frame: 'A frame',
  refresh: 'A refresh',
  header: 'A response header',
  stylesheet: 'A stylesheet',
  manifest: 'A web manifest',
  script: 'A script',
  popup: 'A pop-up',
  redirect: 'A redirect',
  form: 'A form',
  sitemap: 'A sitemap',
  api: 'A request that a page made',
  explore: 'Exploring',
  recorded: 'Your own visit',
};

/** A link to the referring page in the library, when the run has that page. */
function FoundOn({ runId, url }: { runId: string; url: string }): VNode {
  const { value: page } = useLoaded(() => db.entries.get([runId, urlKey(url)]), [runId, url]);
  return page ? <a href={linkToPage(page)}>{readableUrl(url)}</a> : <span>{readableUrl(url)}</span>;
}

export function Details({ entry, capture }: { entry: Entry; capture?: Capture }): VNode {
  const { label, tone } = OUTCOMES[entry.outcome];
  const setting = settingFor(entry);
  const facts: Record<string, ComponentChildren> = {
    Outcome: (
      <span class="tag" data-tone={tone}>
        {label}
      </span>
    ),
    Reason: reasonOf(entry),
    'Setting that changes it': setting && (
      <>
        <strong>{setting.label}</strong>
        <p class="muted small">{setting.help}</p>
      </>
    ),
    URL: readableUrl(entry.url),
    'Sent by POST': entry.post && <span class="mono">{entry.post.body}</span>,
    'Led to': entry.finalUrl && entry.finalUrl !== entry.url && readableUrl(entry.finalUrl),
    'HTTP status': capture?.status ?? entry.status,
    'Found by': SOURCES[entry.source],
    'Found on': entry.foundOn && <FoundOn runId={entry.runId} url={entry.foundOn} />,
    Depth: String(entry.depth),
    Captured: capture && formatTime(capture.capturedAt),
    Content: capture && `${capture.mimeType}, ${formatSize(capture.size)}`,
    Missing: capture?.missing?.length && (
      <ul class="small">
        {capture.missing.map((url) => (
          <li key={url}>{readableUrl(url)}</li>
        ))}
      </ul>
    ),
  };
  return (
    <dl class="sheet details">
      {Object.entries(facts)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt class="muted">{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
