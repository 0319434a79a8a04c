import '@exodus/bytes/encoding.js';
import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';
import { Parser } from 'htmlparser2';
import type { HtmlListener } from '../../capture/parse-html';
import { normalizeUrl } from '../identity';
import type { FoundLink } from '../link';
import { attribute, type Resolve } from './element';
import { isPasswordField, isSignIn } from './forms';
import { LINKING_TAGS, LinkCollector } from './link-collector';
import { ParsedElement } from './parsed-element';

const CONTROLS = new Set(['input', 'button', 'select', 'textarea']);
const UNSEEN = new Set(['script', 'style', 'noscript', 'title']);
/** Where script frameworks put their pages. */
const MOUNT = /^(?:root|app|app-root|__next|__nuxt|swagger-ui)$/;
/** Without a bound, tags that are never closed would take quadratic time. */
const DEEPEST_LABEL = 100;
const ENOUGH_TEXT = 200;

function resolverFor(base: string, charset: string): Resolve {
  const isUnicode = /^utf/i.test(charset);
  const encode = (query: string): string => percentEncodeAfterEncoding(charset, query, ' "#\'<>');
  return (written) =>
    normalizeUrl(isUnicode ? written : written.replace(/(?<=^[^#?]*\?)[^#]+/, encode), base);
}

/** Listens to a parser's one pass over a page, and keeps what links and forms are read from. */
export class ParsedPage implements HtmlListener {
  title?: string;
  hasScripts = false;
  /** Of the text that shows without scripts; counting stops once there is plainly enough. */
  private textLength = 0;
  private base?: string;
  private readonly linking: ParsedElement[] = [];
  private readonly forms = new Map<ParsedElement, ParsedElement[]>();
  private readonly controls: ParsedElement[] = [];
  private readonly anchors = new Set<string>();
  private readonly open: ParsedElement[] = [];
  private form?: ParsedElement;
  private isInEmptyMount = false;
  private hasEmptyMount = false;
  private unseen = 0;
  private inert = 0;

  constructor(
    private readonly url: string,
    private readonly charset = 'utf-8',
  ) {}

  onopentag(name: string, attributes: Record<string, string>): void {
    if (name === 'template' && (this.inert > 0 || !attributes.shadowrootmode)) this.inert += 1;
    if (this.inert > 0) return;
    if (UNSEEN.has(name)) this.unseen += 1;
    this.isInEmptyMount =
      name === 'app-root' || (name === 'div' && MOUNT.test(attributes.id ?? ''));
    if (name === 'script') this.hasScripts = true;
    if (name === 'base') this.base ??= attributes.href;
    if (attributes.id?.includes('/')) this.anchors.add(attributes.id);
    if (name === 'form') {
      this.form = new ParsedElement(name, attributes);
      this.forms.set(this.form, []);
      return;
    }
    const isLinking = LINKING_TAGS.has(name) || attributes.onclick !== undefined;
    const isControl = CONTROLS.has(name);
    if (!isLinking && !isControl && name !== 'title' && this.open.length === 0) return;

    const element = new ParsedElement(name, attributes);
    this.open.at(-1)?.children.push(element);
    this.open.push(element);
    if (isLinking) this.linking.push(element);
    if (isControl) this.controls.push(element);
    if (isControl && this.form && !attributes.form) this.forms.get(this.form)?.push(element);
  }

  ontext(text: string): void {
    if (this.inert > 0) return;
    const { open } = this;
    for (let at = Math.max(0, open.length - DEEPEST_LABEL); at < open.length; at++) {
      (open[at] as ParsedElement).textContent += text;
    }
    if (this.unseen === 0 && this.textLength < ENOUGH_TEXT) this.textLength += text.trim().length;
  }

  onclosetag(name: string): void {
    if (this.inert > 0) {
      if (name === 'template') this.inert -= 1;
      return;
    }
    if (UNSEEN.has(name)) this.unseen -= 1;
    this.hasEmptyMount ||= this.isInEmptyMount;
    if (name === 'form') this.form = undefined;
    const element = this.open.at(-1)?.localName === name ? this.open.pop() : undefined;
    if (name === 'title') this.title ??= element?.textContent.replace(/\s+/g, ' ').trim();
  }

  get asksForSignIn(): boolean {
    return isSignIn(this.controls.filter(isPasswordField));
  }

  /** Scripts, and next to nothing to read or follow without them. */
  get isShell(): boolean {
    const links = this.linking.filter(({ localName }) => /^(?:a|area|i?frame)$/.test(localName));
    return (
      this.hasScripts && this.textLength < ENOUGH_TEXT && (links.length === 0 || this.hasEmptyMount)
    );
  }

  links(): FoundLink[] {
    const base = normalizeUrl(this.base ?? '', this.url) ?? this.url;
    const hasAnchor = (id: string): boolean => this.anchors.has(id);
    const collector = new LinkCollector(this.url, resolverFor(base, this.charset), hasAnchor);
    for (const element of this.linking) collector.add(element);
    const outside = this.controls.filter((control) => attribute(control, 'form'));
    for (const [form, controls] of this.forms) {
      const attached = outside.filter((it) => it.getAttribute('form') === form.getAttribute('id'));
      collector.addForm(form, [...controls, ...attached]);
    }
    const inline = this.linking.map((it) => attribute(it, 'srcdoc')).filter(Boolean);
    return [...collector.found(), ...inline.flatMap((html) => readMarkup(html, base))];
  }
}

/** The links of a piece of HTML or SVG of which no snapshot is made. */
export function readMarkup(markup: string, url: string): FoundLink[] {
  const page = new ParsedPage(url);
  new Parser(page).end(markup);
  return page.links();
}
