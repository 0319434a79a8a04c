import { withoutFragment } from '../../text/fragment';
import { type Role, roleOf } from './attribute-roles';
import { escapeAttribute } from './escape';
import type { DocumentSnapshot, Reference } from './format';
import type { Candidate } from './srcset';
import { MarkupWriter } from './writer';

/** Stands in for a script, so that selectors which count siblings match as they did. */
export const PLACEHOLDER = '<template></template>';

/** A fragment that names a place in the page, and is no route of an application. */
const ANCHOR = /^#[^/!?=]*$/;

/** Writes a document's attributes, whether they come from a DOM or from HTML text. */
export class DocumentWriter extends MarkupWriter {
  private readonly anchorsAreLocal: boolean;

  constructor(
    readonly url: string,
    base: string,
    encodeUrl?: (address: string) => string,
  ) {
    super(base, encodeUrl);
    this.anchorsAreLocal =
      url.startsWith('about:') || withoutFragment(url) === withoutFragment(base);
  }

  attribute(tag: string, name: string, value: string, rel?: string): void {
    const role = roleOf(tag, name, rel);
    // An empty one is no handler, but a flag that styles may select, as in <x-user online>.
    const isFlag = value === '' && name.startsWith('on');
    if (role === undefined || isFlag || this.standsAlone(role, value)) {
      this.write(` ${name}="${escapeAttribute(value)}"`);
    } else if (role === 'inert') {
      this.swap(` ${name}="${escapeAttribute(value)}"`, '');
    } else {
      this.write(` ${name}="`);
      if (role === 'css') this.css(value, escapeAttribute);
      else this.address(role, value);
      this.write('"');
    }
  }

  /** Makes an image show one source, whatever screen the saved page is opened on. */
  imageSource({ url, descriptor }: Candidate, sizes: string | null | undefined): void {
    this.offline(() => {
      // A src counts as a source of density 1, and would be preferred.
      if (!descriptor.endsWith('x')) this.attribute('img', 'src', url);
      this.write(' srcset="');
      if (/^data:/i.test(url)) this.write(escapeAttribute(url.replace(/\s/g, encodeURIComponent)));
      else this.address('resource', url);
      this.write(` ${escapeAttribute(descriptor)}"`);
      if (sizes) this.write(` sizes="${escapeAttribute(sizes)}"`);
    });
  }

  /** Goes before a use element: browsers will not draw from another file on disk. */
  sprite(href: string, isStyled = false): void {
    if (!this.standsAlone('symbol', href)) {
      this.cut({ kind: 'sprite', url: this.resolve(href), raw: '', ...(isStyled && { isStyled }) });
    }
  }

  toSnapshot(charset = 'utf-8'): DocumentSnapshot {
    const { url, markup, references } = this.end();
    return { url, markup, references, ...(charset.toLowerCase() !== 'utf-8' && { charset }) };
  }

  /** A page with a base element names its own gradients and clips by its whole address. */
  protected override ownFragment(url: string): string | undefined {
    const fragment = /#[\w.:-]+$/.exec(url)?.[0];
    return fragment && url === withoutFragment(this.url) + fragment ? fragment : undefined;
  }

  /** The value means the same in a saved page. */
  private standsAlone(role: Role, value: string): boolean {
    if (role === 'link') return this.anchorsAreLocal && ANCHOR.test(value);
    if (role === 'css' || role === 'inert' || role === 'frame') return false;
    return /^\s*($|#|data:)/i.test(value);
  }

  private address(role: Exclude<Role, 'css' | 'inert'>, value: string): void {
    const kind = role === 'embedded' ? 'resource' : role;
    const url = kind === 'frame' && /^\s*($|data:)/i.test(value) ? '' : this.resolve(value);
    const reference: Reference = { kind, url, raw: escapeAttribute(value) };
    if (role === 'embedded') reference.embed = true;
    this.cut(reference);
  }
}
