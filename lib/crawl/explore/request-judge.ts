import type { OutgoingRequest } from '../../browser/write-block';
import { headerValue } from '../../capture/exchange';
import type { Settings } from '../../settings/table';
import { createGuard, type Guard } from '../guard/guard';
import type { FoundLink } from '../link';
import { isAsset } from '../markup/written-urls';
import { compilePatterns } from '../patterns';
import { readGraphql } from './graphql';

const READING_METHOD = /^(?:GET|HEAD|OPTIONS)$/;

/** How a blocked write is listed. Its body is left out: it is never to be sent. */
export function blockedWrite(url: string, what: string): FoundLink {
  const post = { contentType: 'text/plain', body: what };
  return { url, source: 'explore', post, verdict: { reason: 'blocked-write', detail: what } };
}

/** Decides on each request that a page makes while it is being clicked. */
export class RequestJudge {
  /** The navigations that were called off, and the requests that were blocked. */
  readonly links: FoundLink[] = [];
  /** Of the control that was clicked last. */
  label = '';
  readonly allows: (text: string) => boolean;
  private readonly guard: Guard;

  constructor(settings: Pick<Settings, 'allow' | 'submitForms'>) {
    const allowed = compilePatterns(settings.allow);
    this.allows = (text) => allowed(text) !== undefined;
    this.guard = createGuard({ allow: settings.allow, submitForms: 'off' });
  }

  readonly mayPass = (request: OutgoingRequest): boolean => {
    const link = this.refusal(request);
    if (link) this.links.push(link);
    return link === undefined;
  };

  /** A page that the last control leads to. */
  linkTo(url: string): FoundLink {
    return { url, source: 'explore', label: this.label };
  }

  private refusal(request: OutgoingRequest): FoundLink | undefined {
    const { url, method, kind, isTopDocument } = request;
    const body = new TextDecoder().decode(request.requestBody);
    const isRead = READING_METHOD.test(method);
    if (isTopDocument) return isRead ? this.linkTo(url) : this.postback(request, body);
    if (!url.startsWith('http') || this.allows(url)) return undefined;

    const { onlyReads, mutates, names } = readGraphql(url, body);
    if (onlyReads || (names.length > 0 && names.every(this.allows))) return undefined;
    if (mutates || !isRead) return blockedWrite(url, [method, ...names].join(' '));
    if (isAsset(url) || kind === 'stylesheet' || kind === 'font') return undefined;
    // Whatever a control named "Save" asks for is taken for a form that it sends.
    const verdict = this.guard({ url, source: 'form', label: kind === 'data' ? this.label : '' });
    return verdict && { url, source: 'explore', verdict };
  }

  /** An allowed form is queued, and so becomes a page of its own. */
  private postback({ url, method, requestHeaders }: OutgoingRequest, body: string): FoundLink {
    const contentType = headerValue(requestHeaders, 'content-type') ?? '';
    const link = { ...this.linkTo(url), post: { contentType, body } };
    const target = new URLSearchParams(body).get('__EVENTTARGET');
    return this.guard(link) ? blockedWrite(url, target ? `${method} ${target}` : method) : link;
  }
}
