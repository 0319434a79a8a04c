import { headerValue } from '../../capture/exchange';
import { judgeLink } from '../guard/guard';
import type { Visit, Visitor, VisitRequest } from '../visit';

const FILE_ENDING =
  /\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|epub|[ct]sv|txt|log|json|zip|t?gz|bz2|xz|7z|rar|tar|bin|exe|msi|dmg|iso|mp[34]|mov|webm|wav)$/i;
/** Statuses that a tab would get too. Others may be a refusal that a script or a user can lift. */
const FINAL_STATUSES = [404, 410, 429];

/** What changes data is sent only once. */
function mayRepeat({ url, post }: VisitRequest): boolean {
  return !post && !judgeLink({ url, source: 'link' });
}

function isFinal(visit: Visit): boolean {
  if (visit.kind === 'page' || visit.kind === 'file') return visit.kind === 'file';
  const { reason, status = 0 } = visit;
  const hasBegun = status >= 200 && status < 300;
  return hasBegun || reason === 'timeout' || FINAL_STATUSES.includes(status);
}

/**
 * Gets files by plain requests. Those tell a whole body from one that broke off,
 * which Chromium's debugger does only when the headers give the size.
 */
export class WholeFiles {
  /** Top folders in which such a name led to a page, as in a wiki or a code browser. */
  private readonly pageFolders = new Set<string>();

  constructor(private readonly plain: Visitor) {}

  /** For a URL that is named like a file. Nothing when it takes a tab. */
  async visit(request: VisitRequest, signal: AbortSignal): Promise<Visit | undefined> {
    const { origin, pathname } = new URL(request.url);
    const folder = origin + pathname.slice(0, pathname.indexOf('/', 1) + 1);
    if (!FILE_ENDING.test(pathname) || this.pageFolders.has(folder)) return undefined;
    // A tab may have to ask again.
    if (!mayRepeat(request)) return undefined;
    request.onSent?.();
    const visit = await this.plain.visit(request, signal);
    if (visit.kind === 'page') this.pageFolders.add(folder);
    if (isFinal(visit)) return visit;
    await request.nextTurn?.();
    return undefined;
  }

  /** A file of unstated size that came to a tab is got again. A one-time link keeps its first. */
  async confirm(first: Visit, request: VisitRequest, signal: AbortSignal): Promise<Visit> {
    if (first.kind !== 'file' || !mayRepeat(request)) return first;
    const { headers, mimeType } = first.file;
    if (headerValue(headers, 'content-length') && !headerValue(headers, 'content-encoding'))
      return first;
    await request.nextTurn?.();
    request.onSent?.();
    const again = await this.plain.visit(request, signal);
    if (again.kind === 'file')
      return again.status < 300 && again.file.mimeType === mimeType ? again : first;
    if (again.kind !== 'failed') return first;
    // A reset can overtake the headers, and then there is no status.
    return again.status === first.status || again.reason === 'network-error' ? again : first;
  }
}
