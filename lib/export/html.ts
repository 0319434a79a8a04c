import { decodeHTMLAttribute } from 'entities';
import { withoutUnusedRules } from '../css/prune';
import { stylesheetReferences, stylesheetText } from '../css/references';
import type { Asset, Reference, Snapshot } from '../page/snapshot/format';
import { InputError } from '../protocol/input-error';
import { readSnapshot } from '../store/bodies';
import type { Database } from '../store/database';
import type { Capture } from '../store/records';
import { withoutFragment } from '../text/fragment';
import { renderDocument, renderRaw } from './offline/document';
import { type ReadResponse, responsesSeenBy } from './offline/seen-responses';
import { renderAsset, rewriteStylesheet } from './offline/stylesheet';
import { dataUrl, type Locate } from './offline/targets';

/** One file has to repeat a resource at each use. Past this, browsers struggle to open it. */
const LARGEST_SINGLE_FILE = 256 * 1024 * 1024;
/** A sheet whose copies would take more than this is cut down to the rules that the page uses. */
const LARGEST_REPEATED_SHEET = 1024 * 1024;

const NAMES_A_FILE = new Set<Reference['kind']>(['resource', 'stylesheet', 'frame']);

/** Where a link leads instead of to its absolute URL. */
type LinkTo = (url: string) => string | undefined;

const textUrl = (text: string, mimeType: string): string =>
  dataUrl({ bytes: new TextEncoder().encode(text), mimeType });

/** Renders a page with everything that it points at written in as data: URLs. */
class Inliner {
  private readonly files = new Map<string, string | undefined>();
  private readonly frames: string[] = [];
  private readonly assets: string[] = [];

  constructor(
    private readonly snapshot: Snapshot,
    private readonly read: ReadResponse,
    private readonly linkTo?: LinkTo,
  ) {}

  async render(): Promise<string> {
    const { snapshot, read } = this;
    for (const [index, asset] of snapshot.assets.entries()) {
      const slim = this.slimmed(asset, index);
      if (slim.base) await this.load(stylesheetReferences(slim.data, slim.base));
      const bytes = await renderAsset(slim, this.locator(), read);
      this.assets[index] = dataUrl({ bytes, mimeType: asset.mimeType });
    }
    return this.document(0);
  }

  private async document(index: number): Promise<string> {
    const { references = [] } = this.snapshot.documents[index] ?? {};
    for (const { kind, index: frame } of references) {
      if (kind === 'frame' && frame) {
        this.frames[frame] = textUrl(await this.document(frame), 'text/html');
      }
    }
    await this.load(references);
    return renderDocument(this.snapshot, index, 'offline', this.locator(), this.read);
  }

  private async load(references: Reference[]): Promise<void> {
    for (const reference of references) {
      const url = withoutFragment(reference.url);
      const { kind, index } = reference;
      if (!NAMES_A_FILE.has(kind) || index !== undefined || this.files.has(url)) continue;
      // Noted first, so that sheets which import each other end.
      this.files.set(url, undefined);
      const response = await this.read(url);
      if (!response) continue;
      if (kind !== 'stylesheet') {
        this.files.set(url, dataUrl(response));
        continue;
      }
      const sheet = { ...response, documentCharset: this.snapshot.documents[0]?.charset };
      await this.load(stylesheetReferences(stylesheetText(sheet), sheet.url));
      const css = await rewriteStylesheet(sheet, this.locator(), this.read);
      this.files.set(url, textUrl(css, 'text/css'));
    }
  }

  private slimmed(asset: Asset, index: number): Asset {
    const { documents } = this.snapshot;
    const uses = documents.flatMap(({ references }) =>
      references.filter((it) => it.kind === 'sheet' && it.index === index),
    ).length;
    if (uses < 2 || uses * asset.data.length < LARGEST_REPEATED_SHEET) return asset;
    const classes = new Set<string>();
    for (const position of documents.keys()) {
      const html = renderRaw({ documents, assets: [] }, position);
      for (const [, list = ''] of html.matchAll(/ class="([^"]*)"/g)) {
        for (const name of decodeHTMLAttribute(list).split(/\s+/)) classes.add(name.toLowerCase());
      }
    }
    const data = withoutUnusedRules(asset.data, (name) => classes.has(name.toLowerCase()));
    return { ...asset, data };
  }

  /** For one file, whose size it watches. */
  private locator(): Locate {
    let size = 0;
    return ({ kind, url, index }) => {
      if (kind === 'link') return this.linkTo?.(url);
      const parts = kind === 'frame' ? this.frames : this.assets;
      const found = index === undefined ? this.files.get(url) : parts[index];
      size += found?.length ?? 0;
      if (size > LARGEST_SINGLE_FILE) {
        throw new InputError(
          `As a single file this page would be over ${LARGEST_SINGLE_FILE >> 20} MB. Export it as a ZIP.`,
        );
      }
      return found;
    };
  }
}

/** One version of a page as HTML that needs no other file, runs no script and makes no request. */
export async function singleFileHtml(
  db: Database,
  capture: Capture,
  linkTo?: LinkTo,
): Promise<string> {
  if (capture.kind !== 'page') {
    throw new InputError(`${capture.url} is a file, not a web page. Export it as a ZIP.`);
  }
  return new Inliner(
    await readSnapshot(db, capture),
    responsesSeenBy(db, capture),
    linkTo,
  ).render();
}
