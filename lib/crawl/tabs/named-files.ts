import { judgeLink } from '../guard/guard';
import type { Visit, Visitor, VisitRequest } from '../visit';

const FILE_ENDING =
  /\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|epub|[ct]sv|txt|log|json|zip|t?gz|bz2|xz|7z|rar|tar|bin|exe|msi|dmg|iso|mp[34]|mov|webm|wav)$/i;
/** Statuses that a tab would get too. Others may be a refusal that a script or a user can lift. */
const FINAL_STATUSES = [404, 410, 429];

function isFinal(visit: Visit): boolean {
  if (visit.kind === 'page' || visit.kind === 'file') return visit.kind === 'file';
  const { reason, status = 0 } = visit;
  const hasBegun = status >= 200 && status < 300;
  return hasBegun || reason === 'timeout' || FINAL_STATUSES.includes(status);
}

/**
 * Gets a URL that is named like a file by a plain request. That tells a whole body from one that
 * broke off, which Chromium's debugger does only when the headers give the size.
 */
export class NamedFiles {
  /** Top folders in which such a name led to a page, as in a wiki or a code browser. */
  private readonly pageFolders = new Set<string>();

  constructor(private readonly plain: Visitor) {}

  /** Nothing when it takes a tab. */
  async visit(request: VisitRequest, signal: AbortSignal): Promise<Visit | undefined> {
    const { url, post } = request;
    const { origin, pathname } = new URL(url);
    const folder = origin + pathname.slice(0, pathname.indexOf('/', 1) + 1);
    if (!FILE_ENDING.test(pathname) || this.pageFolders.has(folder)) return undefined;
    // A tab may have to ask again, and what changes data is sent only once.
    if (post || judgeLink({ url, source: 'link' })) return undefined;
    request.onSent?.();
    const visit = await this.plain.visit(request, signal);
    if (visit.kind === 'page') this.pageFolders.add(folder);
    return isFinal(visit) ? visit : undefined;
  }
}
