import { normalizeUrl } from '../crawl/identity';
import type { FoundLink } from '../crawl/link';
import type { MarkupElement } from '../crawl/markup/element';
import { isSignIn } from '../crawl/markup/forms';
import { LINKING_TAGS, LinkCollector } from '../crawl/markup/link-collector';
import { linkResolver } from './link-resolver';
import type { Root } from './roots';

const LINKING = `${[...LINKING_TAGS].join(',')},[onclick]:not(form)`;

/** A field named "action" or "getAttribute" hides that member of its form. */
function formElement(form: HTMLFormElement): MarkupElement {
  return {
    localName: 'form',
    textContent: '',
    children: [],
    getAttribute: (name) => Element.prototype.getAttribute.call(form, name),
    getAttributeNames: () => Element.prototype.getAttributeNames.call(form),
  };
}

function formsIn(root: Root): Map<HTMLFormElement, Element[]> {
  const forms = new Map<HTMLFormElement, Element[]>();
  for (const form of root.querySelectorAll('form')) forms.set(form, []);
  if (forms.size === 0) return forms;
  for (const control of root.querySelectorAll<HTMLInputElement>('input,button,select,textarea')) {
    if (control.form && !control.matches(':disabled')) forms.get(control.form)?.push(control);
  }
  return forms;
}

/** The URLs that a document and its shadow roots name, and the requests that its forms send. */
export function collectLinks(roots: Root[]): FoundLink[] {
  const resolve = linkResolver();
  const collector = new LinkCollector(
    location.href,
    (written) => normalizeUrl(resolve(written)),
    (id) => roots.some((root) => root.getElementById(id)),
  );
  for (const root of roots) {
    for (const element of root.querySelectorAll(LINKING)) collector.add(element);
    for (const [form, controls] of formsIn(root)) collector.addForm(formElement(form), controls);
  }
  return collector.found();
}

/** The page shows a password field to sign in with. */
export function asksForSignIn(roots: Root[]): boolean {
  const fields = roots.flatMap((root) => [...root.querySelectorAll('input[type="password" i]')]);
  return isSignIn(fields.filter((field) => field.checkVisibility({ visibilityProperty: true })));
}
