import type { MarkupElement } from './element';

/** An element of HTML as served. Only those that links are read from are ever built. */
export class ParsedElement implements MarkupElement {
  textContent = '';
  readonly children: ParsedElement[] = [];

  constructor(
    readonly localName: string,
    private readonly attributes: Record<string, string>,
  ) {}

  getAttribute(name: string): string | null {
    return this.attributes[name] ?? null;
  }

  getAttributeNames(): string[] {
    return Object.keys(this.attributes);
  }
}
