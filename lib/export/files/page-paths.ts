import { isHashRoute, urlKey } from '../../crawl/identity';
import { LIMITS } from '../../crawl/limits';
import type { Capture, Entry, Hash } from '../../store/records';
import { splitFragment } from '../../text/fragment';
import type { Paths } from './paths';
import { pathOfUrl } from './url-paths';

const MOST_LINKS_REMEMBERED = 100_000;

/** Where each capture goes in the export, and which of them a link leads to. */
export class PagePaths {
  readonly #byCapture = new Map<number, string>();
  readonly #byKey = new Map<string, string>();
  readonly #redirects = new Map<string, string>();
  readonly #byLink = new Map<string, string | null>();

  constructor(
    captures: Capture[],
    paths: Paths,
    attachmentNames: Map<Hash, string>,
    asText: Set<Hash>,
  ) {
    for (const { id, key, url, kind, version, body, mimeType } of captures) {
      const naming =
        kind === 'page'
          ? { version, mimeType: 'text/html' }
          : {
              version,
              mimeType: asText.has(body) ? 'text/plain' : mimeType,
              fileName: attachmentNames.get(body),
            };
      const path = paths.claim(pathOfUrl('Rendered', url, naming));
      this.#byCapture.set(id, path);
      if (!this.#byKey.has(key)) this.#byKey.set(key, path);
    }
    // A page that was reached through a redirect also answers to where it ended up.
    for (const { id, url } of captures) {
      const key = urlKey(url);
      if (!this.#byKey.has(key)) this.#byKey.set(key, this.of(id));
    }
  }

  /** Must be told every entry before links are looked up. */
  noteRedirect({ key, finalKey }: Entry): void {
    if (finalKey) this.#redirects.set(key, finalKey);
  }

  of(captureId: number): string {
    return this.#byCapture.get(captureId) as string;
  }

  /** The first version of the page that `url` leads to. */
  linkedBy(url: string): string | undefined {
    const [address, fragment] = splitFragment(url);
    // All of a page's anchors share one look-up.
    const link = isHashRoute(fragment) ? url : address;
    let path = this.#byLink.get(link);
    if (path === undefined) {
      path = this.#follow(urlKey(link));
      if (this.#byLink.size >= MOST_LINKS_REMEMBERED) this.#byLink.clear();
      this.#byLink.set(link, path);
    }
    return path ?? undefined;
  }

  #follow(start: string): string | null {
    let key: string | undefined = start;
    for (let hops = 0; key && hops <= LIMITS.redirects; hops++) {
      const path = this.#byKey.get(key);
      if (path) return path;
      key = this.#redirects.get(key);
    }
    return null;
  }
}
