import { cssCuts } from '../../css/cuts';
import type { Reference } from './format';

type Layouts = 'both' | 'raw' | 'offline';

/** Builds markup that is cut at its references, for the raw and the offline layout at once. */
export class MarkupWriter {
  readonly markup: string[] = [];
  readonly references: Reference[] = [];
  /** Which layouts get what is written now. */
  layouts: Layouts = 'both';
  private pending = '';
  private readonly resolved = new Map<string, string>();

  constructor(
    readonly base: string,
    private readonly encodeUrl?: (address: string) => string,
  ) {}

  write(markup: string): void {
    if (this.layouts === 'both') this.pending += markup;
    else this.swap(markup, markup);
  }

  swap(rawMarkup: string, offlineMarkup: string): void {
    const raw = this.layouts === 'offline' ? '' : rawMarkup;
    const offline = this.layouts === 'raw' ? '' : offlineMarkup;
    if (raw === '' && offline === '') return;
    let last = this.references.at(-1);
    if (this.pending !== '' || last?.kind !== 'swap') {
      last = { kind: 'swap', url: '', raw: '' };
      this.push(last);
    }
    last.raw += raw;
    if (offline !== '') last.offline = (last.offline ?? '') + offline;
  }

  cut(reference: Reference): void {
    if (this.layouts === 'raw') this.swap(reference.raw, '');
    else this.push(this.layouts === 'offline' ? Object.assign(reference, { raw: '' }) : reference);
  }

  /** Writes what only the offline layout holds. */
  offline(write: () => void): void {
    if (this.layouts === 'raw') return;
    const before = this.layouts;
    this.layouts = 'offline';
    write();
    this.layouts = before;
  }

  css(css: string, encode: (text: string) => string, adopted = false): void {
    let position = 0;
    for (const cut of cssCuts(css, adopted)) {
      this.write(encode(css.slice(position, cut.start)));
      position = cut.end;
      const raw = encode(css.slice(cut.start, cut.end));
      if (cut.kind === 'selector') {
        this.swap(raw, cut.replacement);
        continue;
      }
      const url = this.resolve(cut.value);
      const fragment = this.ownFragment(url);
      if (fragment) {
        this.swap(raw, fragment);
      } else {
        const reference: Reference = { kind: cut.kind, url, raw };
        if (cut.embed) reference.embed = true;
        if (cut.fallback) reference.fallback = true;
        this.cut(reference);
      }
    }
    this.write(encode(css.slice(position)));
  }

  /** The absolute URL, or nothing if there is none. Most links of a page share a few addresses. */
  resolve(value: string): string {
    const hash = value.indexOf('#');
    const address = hash < 0 ? value : value.slice(0, hash + 1);
    let url = this.resolved.get(address);
    if (url === undefined) {
      try {
        url = new URL(this.encodeUrl?.(address) ?? address, this.base).href;
      } catch {
        url = '';
      }
      this.resolved.set(address, url);
    }
    return hash < 0 || url === '' ? url : url + value.slice(hash + 1).trimEnd();
  }

  end(): this {
    this.markup.push(this.pending);
    return this;
  }

  /** The fragment alone, for a URL that points into what is being written. */
  protected ownFragment(_url: string): string | undefined {
    return undefined;
  }

  private push(reference: Reference): void {
    this.markup.push(this.pending);
    this.references.push(reference);
    this.pending = '';
  }
}
