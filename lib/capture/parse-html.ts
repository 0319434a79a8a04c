import { Parser } from 'htmlparser2';
import { roleOf } from '../page/snapshot/attribute-roles';
import { DocumentWriter, PLACEHOLDER } from '../page/snapshot/document-writer';
import { escapeAttribute } from '../page/snapshot/escape';
import type { DocumentSnapshot, Snapshot } from '../page/snapshot/format';
import { likelyCandidate } from '../page/snapshot/srcset';

type Attributes = Record<string, string>;

/** Hears the one pass over the page, so that nothing else has to parse it. Entities are decoded. */
export interface HtmlListener {
  onopentag(name: string, attributes: Attributes): void;
  ontext(text: string): void;
  onclosetag(name: string): void;
}

function baseOf(html: string, url: string): string {
  let href: string | undefined;
  if (/<base\s/i.test(html)) {
    const parser: Parser = new Parser({
      onopentag(name, attributes) {
        if (name === 'base') href = attributes.href;
        if (href !== undefined) parser.pause();
      },
    });
    parser.write(html);
  }
  return href !== undefined && URL.canParse(href, url) ? new URL(href, url).href : url;
}

function needsRewriting(tag: string, attributes: Attributes): boolean {
  for (const name in attributes) if (roleOf(tag, name)) return true;
  return tag === 'input' && attributes.type?.toLowerCase() === 'password';
}

/** Copies a page's text as it is, apart from the tags and styles that hold references. */
class HtmlCutter {
  private readonly out: DocumentWriter;
  private copied = 0;

  constructor(
    private readonly html: string,
    url: string,
    base: string,
    private readonly documents: DocumentSnapshot[],
  ) {
    this.out = new DocumentWriter(url, baseOf(html, base));
  }

  read(listener?: HtmlListener, charset?: string): DocumentSnapshot {
    const parser: Parser = new Parser({
      onopentag: (name, attributes, implied) => {
        if (!implied) this.startTag(name, attributes, tagStart(), parser.endIndex + 1);
        listener?.onopentag(name, attributes);
      },
      onclosetag: (name, implied) => {
        if (name === 'script' || name === 'style' || name === 'noscript') {
          const isMissing = implied && parser.startIndex >= this.html.length;
          this.endTag(
            name,
            isMissing ? this.html.length : implied ? this.copied : tagStart(),
            implied,
          );
        }
        listener?.onclosetag(name);
      },
      ...(listener && { ontext: (text) => listener.ontext(text) }),
    });
    // After a malformed end tag, the parser's own index is short of the next tag.
    const tagStart = (): number => {
      let start = this.html.indexOf('<', Math.max(parser.startIndex, this.copied));
      while (this.html.startsWith('</>', start)) start = this.html.indexOf('<', start + 1);
      return start;
    };
    parser.end(this.html);
    this.out.write(this.take(this.html.length));
    return this.out.toSnapshot(charset);
  }

  private take(end: number): string {
    const text = this.html.slice(this.copied, end);
    this.copied = Math.max(end, this.copied);
    return text;
  }

  private startTag(tag: string, attributes: Attributes, start: number, end: number): void {
    const { out } = this;
    const isInert = tag === 'script' || tag === 'noscript';
    if (!isInert && tag !== 'style' && !needsRewriting(tag, attributes)) return;
    out.write(this.take(start));
    const source = this.take(end);
    // No script has run, so what the page offers in their place is shown.
    if (isInert) {
      out.swap(source, tag === 'script' ? PLACEHOLDER : '');
      return;
    }
    if (tag === 'use') out.sprite(attributes.href ?? attributes['xlink:href'] ?? '');
    out.write(`<${tag}`);
    this.writeAttributes(tag, attributes);
    out.write(source.endsWith('/>') ? '/>' : '>');
  }

  private writeAttributes(tag: string, attributes: Attributes): void {
    const { out, documents } = this;
    const { rel, src, srcset, srcdoc, sizes, type } = attributes;
    const shown = tag === 'img' && srcset ? likelyCandidate(srcset, src) : undefined;
    const inline = tag === 'iframe' ? srcdoc : undefined;
    for (const name in attributes) {
      const value = attributes[name] ?? '';
      if (name === 'value' && type?.toLowerCase() === 'password') continue;
      if (name === 'src' && (shown || inline)) out.swap(` src="${escapeAttribute(value)}"`, '');
      else out.attribute(tag, name, value, rel);
    }
    if (shown) out.imageSource(shown, sizes);
    if (!inline) return;
    const frame = new HtmlCutter(inline, 'about:srcdoc', out.base, documents).read();
    const index = documents.push(frame) - 1;
    out.offline(() => {
      out.write(' src="');
      out.cut({ kind: 'frame', url: '', raw: '', index });
      out.write('"');
    });
  }

  private endTag(tag: string, start: number, implied: boolean): void {
    const { out, html } = this;
    const content = this.take(start);
    if (tag === 'style') {
      out.css(content, (text) => text);
      return;
    }
    if (tag === 'script') out.swap(content, '');
    else out.write(content);
    if (!implied) out.swap(this.take(html.indexOf('>', start) + 1 || html.length), '');
  }
}

/** A snapshot of a page as it was served. `charset` is the encoding that it was decoded from. */
export function snapshotFromHtml(
  html: string,
  url: string,
  listener?: HtmlListener,
  charset?: string,
): Snapshot {
  // The top document keeps its place ahead of the frames that are found while it is read.
  const documents: DocumentSnapshot[] = [{ url, markup: [], references: [] }];
  documents[0] = new HtmlCutter(html, url, url, documents).read(listener, charset);
  return { documents, assets: [] };
}
