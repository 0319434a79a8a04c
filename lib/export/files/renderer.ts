import type { Bytes } from '../../capture/exchange';
import { parseSnapshot, readBody, sha256, unpackBody } from '../../store/bodies';
import { packBody } from '../../store/pack';
import type { Body, Capture } from '../../store/records';
import type { ExportContext } from '../format';
import { rewriteStylesheet } from '../offline/stylesheet';
import type { Locate, Read, Target } from '../offline/targets';
import { renderSnapshot, resourcesNamedBy } from '../snapshot-parts';
import type { PagePaths } from './page-paths';
import { hrefBetween } from './paths';
import type { Resource, Resources } from './resources';
import { extensionOf } from './url-paths';

/** Frames and what pages made by themselves are named by content, so equal ones are one file. */
export const GENERATED_FOLDER = 'Resources/_generated/';
const NAME_LENGTH = 24;

export interface PlacedBody {
  path: string;
  body: Body;
}

/** The page on whose behalf references are resolved. */
interface Viewer {
  captureId: number;
  documentCharset?: string;
}

const encoder = new TextEncoder();

export async function packed(bytes: Bytes, mimeType = 'text/plain'): Promise<Body> {
  const [hash, body] = await Promise.all([sha256(bytes), packBody('', bytes, mimeType)]);
  return { ...body, hash };
}

/** Turns snapshots and stylesheets into files that refer to each other. */
export class Renderer {
  readonly #generated = new Set<string>();
  readonly #parts: PlacedBody[] = [];

  constructor(
    private readonly context: ExportContext,
    private readonly pages: PagePaths,
    private readonly resources: Resources,
  ) {}

  async page(capture: Capture, stored: Body): Promise<{ body: Body; frames: string[] }> {
    const { layout, isWholeRun } = this.context;
    const frames = new Set<string>();
    if (capture.kind === 'file') return { body: stored, frames: [] };
    const snapshot = parseSnapshot(await unpackBody(stored));
    const viewer = { captureId: capture.id, documentCharset: snapshot.documents[0]?.charset };
    // Raw markup asks for nothing, yet chosen pages need what others were first to load.
    if (layout === 'raw' && !isWholeRun) {
      for (const url of resourcesNamedBy(snapshot)) this.#pathOf({ kind: 'resource', url }, viewer);
    }
    const bytes = await renderSnapshot(snapshot, layout, {
      resolvers: (isTop, partOf) =>
        this.#resolvers(isTop ? this.pages.of(capture.id) : GENERATED_FOLDER, viewer, partOf),
      place: async ({ bytes, mimeType, hash }) => {
        const path = GENERATED_FOLDER + hash.slice(0, NAME_LENGTH) + extensionOf(mimeType);
        if (mimeType === 'text/html') frames.add(path);
        if (!this.#generated.has(path)) {
          this.#generated.add(path);
          this.#parts.push({ path, body: await packBody(hash, bytes, mimeType) });
        }
        return path;
      },
    });
    return { body: await packed(bytes), frames: [...frames] };
  }

  async resource({ url, sheet, path }: Resource, body: Body): Promise<Body> {
    const { layout, isWholeRun } = this.context;
    if (!sheet || (layout === 'raw' && isWholeRun)) return body;
    // For chosen pages in the raw layout, this only finds what the stylesheet needs.
    const source = { ...sheet, url, bytes: await unpackBody(body) };
    const css = await rewriteStylesheet(source, ...this.#resolvers(path as string, sheet));
    return layout === 'raw' ? body : packed(encoder.encode(css));
  }

  /** The frames and assets that were rendered since the last call. */
  takeParts(): PlacedBody[] {
    return this.#parts.splice(0);
  }

  #resolvers(from: string, viewer: Viewer, partOf?: Locate): [Locate, Read] {
    const hrefs = new Map<string, string>();
    const locate: Locate = (target) => {
      const path = target.index === undefined ? this.#pathOf(target, viewer) : partOf?.(target);
      if (!path) return undefined;
      if (!hrefs.has(path)) hrefs.set(path, hrefBetween(from, path));
      return hrefs.get(path);
    };
    const read: Read = async (url) => {
      const resource = this.resources.seenBy(viewer.captureId, url);
      // An unreadable body is reported when its own file is due.
      const bytes = resource && (await readBody(this.context.db, resource.body).catch(() => {}));
      return bytes ? { bytes, mimeType: resource.mimeType } : undefined;
    };
    return [locate, read];
  }

  #pathOf({ kind, url }: Target, viewer: Viewer): string | undefined {
    if (kind === 'link') return this.pages.linkedBy(url);
    const resource = this.resources.seenBy(viewer.captureId, url);
    if (!resource) return undefined;
    if (resource.sheet && !resource.path) {
      resource.sheet.captureId = viewer.captureId;
      resource.sheet.documentCharset = viewer.documentCharset;
    }
    return this.resources.want(resource);
  }
}
