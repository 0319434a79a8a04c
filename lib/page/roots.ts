import { platform } from '#platform/page';

export type Root = Document | ShadowRoot;

const { HTMLElement } = globalThis;

/** The standard elements that can host a shadow root. Any custom element can too. */
const HOSTS = new Set(
  'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'.split(
    ' ',
  ),
);

/** The element of Dragline's own prompt, which is no part of the page. */
export const PROMPT_HOST = 'dragline-prompt';

/** An element's shadow root, open or closed. */
export function shadowRootOf(element: Element, name = element.localName): ShadowRoot | null {
  // A form's fields hide its properties, so its name may be no string. It hosts nothing.
  if (typeof name !== 'string' || !(HOSTS.has(name) || name.includes('-'))) return null;
  if (name === PROMPT_HOST || !(element instanceof HTMLElement)) return null;
  return platform.shadowRoot(element);
}

/** The document and every shadow root in it, closed ones included. */
export function allRoots(document: Document): Root[] {
  const roots: Root[] = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll('*')) {
      const shadow = shadowRootOf(element);
      if (shadow) roots.push(shadow);
    }
  }
  return roots;
}
