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
  readonly #wanted: Resource[] = [];
  #answers = new Answers<Resource | undefined>();
  readonly #byContent = new Map<string, Resource>();
  /** What the pages loaded, and nothing has asked for yet. */
  readonly #loaded = new Set<Resource>();
  readonly #captureIds: Set<number>;
  /** Each row comes with a copy of its own. */
  readonly #mimeTypes = new Map<string, string>();
  #placed = 0;

  constructor(
    private readonly context: ExportContext,
    private readonly paths: Paths,
  ) {
    this.#captureIds = new Set(context.captures.map(({ id }) => id));
  }

  /** How many files there will be, as far as is known yet. */
  get expected(): number {
    return this.#loaded.size + this.#placed;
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
      resource.path = this.#place(resource);
      this.#wanted.push(resource);
    }
    return resource.path;
  }

  /** What is to be written after the pages. Each round must be done before the next is taken. */
  *rounds(): Generator<Iterable<Resource>> {
    for (const resource of this.#loaded) if (resource.sheet) this.want(resource);
    // A stylesheet can ask for more while its round is being written.
    while (this.#wanted.length > 0) yield this.#wanted.splice(0);
    // Nothing is looked up from here on, so each resource can go once it is written.
    this.#answers = new Answers();
    this.#byContent.clear();
    yield this.#unnamed();
  }

  /** What the pages loaded without naming it in their markup: modules, data. */
  *#unnamed(): Generator<Resource> {
    for (const resource of this.#loaded) yield { ...resource, path: this.#place(resource) };
  }

  #place(resource: Resource): string {
    this.#loaded.delete(resource);
    this.#placed++;
    // As text, so that markup which a script fetched cannot run when it is opened.
    const isInert = this.context.layout === 'offline' && isHtml(resource.mimeType);
    const mimeType = isInert ? 'text/plain' : resource.mimeType;
    return this.paths.claim(pathOfUrl('Resources', resource.url, { mimeType }));
  }

  #resourceOf(response: StoredResponse): Resource | undefined {
    const { url, body: hash, size, kind, headers, captureId } = response;
    const mimeType = this.#mimeTypes.get(response.mimeType) ?? response.mimeType;
    this.#mimeTypes.set(mimeType, mimeType);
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
