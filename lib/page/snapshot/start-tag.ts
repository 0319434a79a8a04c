import type { CaptureState } from './capture-state';
import { attribute, attributeNames } from './dom';
import { escapeAttribute } from './escape';

/** A start tag that has to say more than its element's attributes do. */
export class StartTag {
  readonly attributes = new Map<string, string>();
  /** Attributes that the offline layout leaves out. */
  readonly rawOnly = new Set<string>();
  /** Write further attributes, for the offline layout alone. */
  readonly additions: (() => void)[] = [];
  /** Write further declarations of its style attribute, for the offline layout alone. */
  readonly styles: (() => void)[] = [];

  constructor(
    readonly state: CaptureState,
    element: Element,
    readonly name: string,
  ) {
    for (const name of attributeNames(element)) {
      this.attributes.set(name, attribute(element, name) ?? '');
    }
  }

  toggle(name: string, on: boolean): void {
    if (!on) this.attributes.delete(name);
    else if (!this.attributes.has(name)) this.attributes.set(name, '');
  }

  /** Gives an attribute another value in the offline layout. */
  override(name: string, value: string): void {
    this.rawOnly.add(name);
    this.additions.push(() => this.state.out.attribute(this.name, name, value));
  }

  addStyle(css: string | undefined): void {
    if (css) this.styles.push(() => this.state.out.css(css, escapeAttribute));
  }

  writeAttributes(): void {
    const { out } = this.state;
    const style = this.rawOnly.has('style') ? undefined : this.attributes.get('style');
    if (this.styles.length > 0) this.rawOnly.add('style');
    for (const [name, value] of this.attributes) {
      if (this.rawOnly.has(name)) out.swap(` ${name}="${escapeAttribute(value)}"`, '');
      else out.attribute(this.name, name, value, this.attributes.get('rel'));
    }
    out.offline(() => {
      for (const write of this.additions) write();
      if (this.styles.length === 0) return;
      out.write(' style="');
      if (style) out.css(`${style};`, escapeAttribute);
      for (const write of this.styles) {
        write();
        out.write(';');
      }
      out.write('"');
    });
  }
}
