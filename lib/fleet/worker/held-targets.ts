import type { Redactor } from '../../capture/redact/redactor';
import { normalizeUrl, urlKey } from '../../crawl/identity';
import { LIMITS } from '../../crawl/limits';
import type { FoundLink, Target } from '../../crawl/link';

/** The URLs and forms with a secret in them that this worker has found. They stay in its memory. */
export class HeldTargets {
  private readonly targets = new Map<string, Target>();

  constructor(
    readonly runId: string,
    readonly worker: string,
  ) {}

  /** What to request for a target that came in an order. */
  usable({ url, post, held }: Target): Target | undefined {
    return held ? this.targets.get(held.key) : { url, post };
  }

  /** The link as other machines may see it. `from` is the page on which it can be found again. */
  shown(found: FoundLink, redactor: Redactor, from?: Target): FoundLink | undefined {
    const { label, verdict, post } = found;
    const url = normalizeUrl(found.url);
    if (!url) return undefined;
    const link = {
      ...found,
      url: redactor.url(url),
      post: post && redactor.post(post),
      label: label && redactor.text(label),
      verdict: verdict && { ...verdict, detail: verdict.detail && redactor.text(verdict.detail) },
    };
    if (link.url === url && link.post?.body === post?.body) return link;
    const key = redactor.text(urlKey(url, post)).slice(0, LIMITS.urlLength);
    this.targets.set(key, { url, post });
    return { ...link, held: { key, worker: this.worker, from } };
  }
}
