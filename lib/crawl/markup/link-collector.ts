import { meaningOf } from '../guard/label';
import { isHashRoute } from '../identity';
import type { FoundLink, LinkSource } from '../link';
import { labelOf, marksOf, overridingMethod } from './describe';
import { attribute, type MarkupElement, type Resolve } from './element';
import { formLinks, URL_ENCODED } from './forms';
import {
  isAsset,
  popUpTargets,
  redirectTargets,
  refreshTarget,
  runsAtOnce,
  sourceOfRelation,
} from './written-urls';

/** Attributes that hold a document's URL and need no further reading. */
const PLAIN: Record<string, [attribute: string, source: LinkSource][]> = {
  iframe: [
    ['src', 'frame'],
    ['longdesc', 'link'],
  ],
  frame: [
    ['src', 'frame'],
    ['longdesc', 'link'],
  ],
  object: [['data', 'frame']],
  embed: [['src', 'frame']],
  img: [['longdesc', 'link']],
  blockquote: [['cite', 'link']],
  q: [['cite', 'link']],
  ins: [['cite', 'link']],
  del: [['cite', 'link']],
};

/** The elements that `LinkCollector.add` reads, besides any with an `onclick` attribute. */
export const LINKING_TAGS = new Set(['a', 'area', 'link', 'meta', 'script', ...Object.keys(PLAIN)]);

const MOST_LABELS = 8;
const UNFILLED_TEMPLATE = /\{\{|\$\{|<%/;

/** Gathers the URLs that one document names, each once, with all that the guard should know. */
export class LinkCollector {
  private readonly links = new Map<string, FoundLink>();
  private readonly resolved = new Map<string, string | undefined>();
  private readonly meanings = new Map<string, boolean>();

  constructor(
    private readonly pageUrl: string,
    private readonly resolve: Resolve,
    private readonly hasAnchor: (id: string) => boolean,
  ) {}

  add(element: MarkupElement): void {
    const tag = element.localName;
    if (tag === 'a' || tag === 'area') this.addAnchor(element);
    else if (tag === 'link') {
      const source = sourceOfRelation(attribute(element, 'rel'));
      const href = attribute(element, 'href');
      if (source && !isAsset(href)) this.addUrl(href, source);
    } else if (tag === 'meta') this.addMeta(element);
    else if (tag === 'script') this.addScript(element.textContent ?? '');
    else if (LINKING_TAGS.has(tag)) {
      for (const [name, source] of PLAIN[tag] ?? []) this.addUrl(attribute(element, name), source);
    }
    const onclick = element.getAttribute('onclick');
    if (onclick) for (const url of popUpTargets(onclick)) this.addUrl(url, 'popup', element);
  }

  addForm(form: MarkupElement, controls: MarkupElement[]): void {
    for (const link of formLinks(form, controls, this.pageUrl, this.resolve)) this.keep(link);
  }

  found(): FoundLink[] {
    return [...this.links.values()];
  }

  private addAnchor(anchor: MarkupElement): void {
    const href = (anchor.getAttribute('href') ?? attribute(anchor, 'xlink:href')).trim();
    if (/^javascript:/i.test(href)) {
      for (const url of popUpTargets(href)) this.addUrl(url, 'popup', anchor);
      return;
    }
    const hashAt = href.indexOf('#');
    if (hashAt < 0 || this.isRoute(href, hashAt)) {
      this.addUrl(href, 'link', anchor);
      return;
    }
    // An index holds thousands of links to places in the same few files, and those are no commands.
    const page = href.slice(0, hashAt);
    const isPlace = page.endsWith('.html') && hashAt < href.length - 1 && this.resolved.has(page);
    if (page && (!isPlace || marksOf(anchor).length > 0)) this.addUrl(page, 'link', anchor);
  }

  /** `#users/5` is a route only where it can be seen that no element has that name. */
  private isRoute(href: string, hashAt: number): boolean {
    const hash = href.slice(hashAt);
    if (!isHashRoute(hash)) return false;
    return /^#[/!]/.test(hash) || (hashAt === 0 && !this.hasAnchor(hash.slice(1)));
  }

  private addMeta(meta: MarkupElement): void {
    const content = attribute(meta, 'content');
    if (attribute(meta, 'http-equiv').toLowerCase() === 'refresh') {
      this.addUrl(refreshTarget(content) ?? '', 'refresh');
    } else if (attribute(meta, 'property') === 'og:url') this.addUrl(content, 'link');
  }

  private addScript(code: string): void {
    if (!runsAtOnce(code)) return;
    for (const url of redirectTargets(code)) this.addUrl(url, 'script');
    for (const url of popUpTargets(code)) this.addUrl(url, 'popup');
  }

  private addUrl(written: string, source: LinkSource, control?: MarkupElement): void {
    if (written === '') return;
    if (!this.resolved.has(written)) {
      this.resolved.set(
        written,
        UNFILLED_TEMPLATE.test(written) ? undefined : this.resolve(written),
      );
    }
    const url = this.resolved.get(written);
    if (!url) return;
    const link: FoundLink = { url, source };
    if (control) {
      link.label = labelOf(control);
      link.marks = marksOf(control);
      // Such a link shares its URL with the page that shows the record, but is another request.
      const method = link.marks.includes('method-override') && overridingMethod(control);
      if (method) link.post = { contentType: URL_ENCODED, body: `_method=${method}` };
    }
    this.keep(link);
  }

  private keep({ label, marks, ...link }: FoundLink): void {
    const key = link.post ? `${link.url} ${link.post.body}` : link.url;
    const kept: FoundLink = this.links.get(key) ?? link;
    this.links.set(key, kept);
    if (marks?.length) kept.marks = [...new Set([...(kept.marks ?? []), ...marks])];
    if (!label || label === kept.label) return;
    if (!kept.label) {
      kept.label = label;
      return;
    }
    const known = kept.label.split('\n');
    const commands = label.split('\n').filter((text) => this.isCommand(text));
    if (commands.length === 0) return;
    kept.label = [...new Set([...commands, ...known])].slice(0, MOST_LABELS).join('\n');
  }

  private isCommand(text: string): boolean {
    const isCommand = this.meanings.get(text) ?? meaningOf(text) !== undefined;
    this.meanings.set(text, isCommand);
    return isCommand;
  }
}
