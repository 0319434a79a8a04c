/** The part of an element that links are read from. The DOM and parsed HTML both provide it. */
export interface MarkupElement {
  readonly localName: string;
  readonly textContent: string | null;
  readonly children: Iterable<MarkupElement>;
  getAttribute(name: string): string | null;
  getAttributeNames(): string[];
}

/** `normalizeUrl` as the document would do it: by its base, the query in its encoding. */
export type Resolve = (written: string) => string | undefined;

export function attribute(element: MarkupElement, name: string): string {
  return element.getAttribute(name) ?? '';
}

export function hasAttribute(element: MarkupElement, name: string): boolean {
  return element.getAttribute(name) !== null;
}

export function* descendants(element: MarkupElement): Generator<MarkupElement> {
  for (const child of element.children) {
    // A form's fields can take the names of its own members, so it is never read this way.
    if (child.localName !== 'form' && typeof child.localName === 'string') {
      yield child;
      yield* descendants(child);
    }
  }
}
