import type { Exchange } from '../../capture/exchange';
import type { PageState } from '../../capture/keeper';
import type { Redactor } from '../../capture/redact/redactor';
import type { FoundLink } from '../../crawl/link';
import type { Remote, Visit } from '../../crawl/visit';

export interface Redacting {
  redactor: Redactor;
  worker: string;
  show(link: FoundLink): FoundLink | undefined;
}

function onceEach<Given, Result>(make: (given: Given) => Result): (given: Given) => Result {
  const made = new Map<Given, Result>();
  return (given) => {
    if (!made.has(given)) made.set(given, make(given));
    return made.get(given) as Result;
  };
}

function redactOnce(visit: Visit, links: FoundLink[], parts: Redacting): Visit {
  const { redactor, worker } = parts;
  const show = onceEach(parts.show);
  const showAll = (found: FoundLink[]): FoundLink[] => found.flatMap((link) => show(link) ?? []);
  const exchange = onceEach((given: Exchange) => redactor.exchange(given));
  const urls = (given?: string[]): string[] | undefined => given?.map((url) => redactor.url(url));
  const remote: Remote = { worker, links: showAll(links), held: {} };
  const address = (url: string): string => {
    const shown = redactor.url(url);
    remote.held[shown] = show({ url, source: 'redirect' })?.held;
    return shown;
  };
  const state = ({ reading, exchanges, unfinished, ...rest }: PageState): PageState => ({
    status: rest.status,
    screenshot: rest.screenshot,
    difference: rest.difference,
    reading: {
      url: address(reading.url),
      title: redactor.text(reading.title),
      snapshot: redactor.snapshot(reading.snapshot),
      links: showAll(reading.links),
      secrets: [],
      missing: urls(reading.missing),
      asksForSignIn: reading.asksForSignIn,
      needsRendering: reading.needsRendering,
    },
    exchanges: exchanges.map(exchange),
    unfinished: urls(unfinished),
  });

  if (visit.kind !== 'page' && visit.kind !== 'file') {
    const { kind, reason, status, retryAfter, finalUrl, detail } = visit;
    const told = {
      finalUrl: finalUrl && address(finalUrl),
      detail: detail && redactor.text(detail),
    };
    return { kind, reason, status, retryAfter, ...told, remote };
  }
  const answer = { finalUrl: address(visit.finalUrl), status: visit.status, links: [], remote };
  if (visit.kind === 'page')
    return { kind: 'page', ...answer, ...state(visit), states: visit.states?.map(state) };
  const exchanges = visit.exchanges.map(exchange);
  return { kind: 'file', ...answer, file: exchange(visit.file), exchanges };
}

/** A visit as it may leave this machine. Each field is named, so that a new one cannot slip out. */
export function redactVisit(visit: Visit, links: FoundLink[], parts: Redacting): Visit {
  const { redactor } = parts;
  if (visit.kind === 'file') redactor.learn({ exchanges: [visit.file, ...visit.exchanges] });
  const states = visit.kind === 'page' ? [visit, ...(visit.states ?? [])] : [];
  for (const { exchanges, reading } of states)
    redactor.learn({ exchanges, secrets: reading.secrets });
  for (;;) {
    // A snapshot can reveal a secret that a part before it also holds.
    const { generation } = redactor;
    const redacted = redactOnce(visit, links, parts);
    if (generation === redactor.generation) return redacted;
  }
}
