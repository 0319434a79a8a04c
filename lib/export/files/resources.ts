import { type Header, headerValue } from '../../capture/exchange';
import type { Hash, StoredResponse } from '../../store/records';
import { Answers } from '../answers';
import type { ExportContext } from '../format';
import type { Paths } from './paths';
import { pathOfUrl } from './url-paths';

/** A stored body as one file, however many URLs answered with it. */
export interface Resource {
  url: string;
  body: Hash;
  size: number;
  mimeType: string;
  /** Set once the export is to hold it. */
  path?: string;
  /** For a stylesheet: what it takes to read it as the first page that used it did. */
  sheet?: { headers: Header[]; captureId: number; documentCharset?: string };
}

const isHtml = (mimeType: string) => /^(text\/html|application\/xhtml\+xml)$/.test(mimeType);

export function isUsable({ status, gap, mimeType }: StoredResponse): boolean {
  // Browsers show an image whatever status it comes with.
  return !gap && (status < 300 || (status >= 400 && mimeType.startsWith('image/')));
}

/** The bodies of a run's responses, and which of them the export needs. */
export class Resources {
  /** Grows while pages and stylesheets are rendered. */
  readonly wanted: Resource[] = [];
  readonly #answers = new Answers<Resource | undefined>();
  readonly #byContent = new Map<string, Resource>();
  readonly #loaded = new Set<Resource>();
  readonly #captureIds: Set<number>;

  constructor(
    private readonly context: ExportContext,
    private readonly paths: Paths,
  ) {
    this.#captureIds = new Set(context.captures.map(({ id }) => id));
  }

  /** How many files there will be, as far as is known yet. */
  get expected(): number {
    return Math.max(this.#loaded.size, this.wanted.length);
  }

  add(response: StoredResponse): void {
    const resource = this.#resourceOf(response);
    this.#answers.add(response, resource);
    if (resource && this.#captureIds.has(response.captureId)) this.#loaded.add(resource);
  }

  /** A linked document is in the export already, so pages that embed it use that file. */
  placeAt(hash: Hash, path: string): void {
    const resource = this.#byContent.get(hash);
    if (!resource) return;
    resource.path ??= path;
    this.#loaded.delete(resource);
  }

  seenBy(captureId: number, url: string): Resource | undefined {
    return this.#answers.hops(url, captureId).at(-1);
  }

  /** Takes the resource into the export, and says where. */
  want(resource: Resource): string {
    if (!resource.path) {
      // As text, so that markup which a script fetched cannot run when it is opened.
      const isInert = this.context.layout === 'offline' && isHtml(resource.mimeType);
      const mimeType = isInert ? 'text/plain' : resource.mimeType;
      resource.path = this.paths.claim(pathOfUrl('Resources', resource.url, { mimeType }));
      this.wanted.push(resource);
    }
    return resource.path;
  }

  /** Takes in what the pages loaded without naming it in their markup: modules, data. */
  wantAllLoaded(): void {
    for (const resource of this.#loaded) this.want(resource);
  }

  #resourceOf(response: StoredResponse): Resource | undefined {
    const { url, body: hash, size, kind, headers, captureId, mimeType } = response;
    if (!hash || !isUsable(response) || !/^https?:/.test(url)) return undefined;
    const isOffline = this.context.layout === 'offline';
    // Offline, a page's snapshot stands in for the markup that the server sent.
    if (isOffline && kind === 'document' && isHtml(mimeType)) return undefined;

    const isSheet = mimeType === 'text/css' || (kind === 'stylesheet' && !isHtml(mimeType));
    // The same stylesheet in another folder refers to other files.
    const identity = isSheet && isOffline ? hash + new URL('.', url).href : hash;
    const resource = this.#byContent.get(identity) ?? { url, body: hash, size, mimeType };
    if (isSheet && !resource.sheet) {
      const contentType = headerValue(headers, 'content-type') ?? '';
      resource.sheet = { headers: [['content-type', contentType]], captureId };
      resource.mimeType = 'text/css';
    }
    this.#byContent.set(identity, resource);
    return resource;
  }
}
