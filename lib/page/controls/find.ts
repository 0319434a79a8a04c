import { labelOf, marksOf } from '../../crawl/markup/describe';
import { wrap } from '../probe/wrap';
import type { Control } from './control';

const PRESS = /^(?:click|mousedown|mouseup|pointerdown|pointerup)$/;
const BY_MARKUP = `button, summary, [aria-expanded], [aria-haspopup], [data-toggle], [data-bs-toggle],
  a[href^="javascript:" i], a[href="#"], [hx-get], [role=button], [role=tab], [role=link],
  [role=menuitem], [role=treeitem], input[type=button]`;
/** Fields hold the user's data, and links and forms are followed without any click. */
const NEVER = `html, body, form, label, select, option, textarea, input:not([type=button]), video,
  audio, :disabled, [aria-disabled=true], [contenteditable], [role=switch], [role=checkbox]`;
const REAL_LINK = 'a[href]:not([href=""], [href^="#"], [href^="javascript:" i])';
/** A listener on something larger serves the things in it. */
const LARGEST_CONTROL = 60;
const MOST_ELEMENTS = 20_000;
const MOST_CONTROLS = 1000;

function isShown(element: Element): boolean {
  return element.checkVisibility({ visibilityProperty: true });
}

/** A listener higher up may serve an element, and then only its cursor gives it away. */
function looksClickable(element: Element): boolean {
  const points = (it: Element | null): boolean => !!it && getComputedStyle(it).cursor === 'pointer';
  return points(element) && !points(element.parentElement);
}

function isPlaceInPage(anchor: Element): boolean {
  const id = anchor.getAttribute('href')?.slice(1) ?? '';
  const place = document.getElementById(id) ?? document.getElementsByName(id)[0];
  return /^[/!]|^top$/.test(id) || (place !== undefined && isShown(place));
}

function describe(element: Element): Control {
  const label = labelOf(element);
  const href = element.getAttribute('href') ?? '';
  const code = element.getAttribute('onclick') ?? (/^javascript:/i.test(href) ? href : '');
  const role = element.getAttribute('role') ?? '';
  // Classes and ARIA states change with a click, so neither is part of a control's identity.
  const shape = [element.parentElement?.localName, element.localName, role].join(' ');
  return {
    signature: [shape, label.split('\n')[0], href, code.slice(0, 200)].join('|'),
    shape: `${shape} ${element.classList[0] ?? ''} ${code.slice(0, 200)}`.replace(
      /\d+|'[^']*'|"[^"]*"/g,
      '0',
    ),
    label,
    marks: marksOf(element),
    code: code.slice(0, 500),
    isTab: role === 'tab',
  };
}

/** Notes listeners and shadow roots as a page makes them. Returns what finds its controls. */
export function watchControls(): () => Map<Element, Control> {
  const listening = new WeakSet<object>();
  const shadows = new WeakMap<Element, ShadowRoot>();
  wrap(EventTarget.prototype, 'addEventListener', (original, args, self) => {
    if (self && PRESS.test(String(args[0]))) listening.add(self);
    return original(...args);
  });
  wrap(Element.prototype, 'attachShadow', (original, args, self) => {
    const root = original(...args) as ShadowRoot;
    shadows.set(self as Element, root);
    return root;
  });

  function isControl(element: HTMLElement): boolean {
    if (element instanceof HTMLFormElement || element.matches(NEVER)) return false;
    if (element.closest(REAL_LINK)) return false;
    if (element instanceof HTMLButtonElement && element.form && element.type !== 'button')
      return false;
    const isMarked = listening.has(element) || element.onclick || element.matches(BY_MARKUP);
    const anchor = isMarked ? null : element.closest('a[href^="#"]');
    if (anchor && (anchor !== element || isPlaceInPage(anchor))) return false;
    if (!isShown(element) || !(isMarked || looksClickable(element))) return false;
    return element.getElementsByTagName('*').length <= LARGEST_CONTROL;
  }

  return () => {
    const controls = new Map<Element, Control>();
    const counts = new Map<string, number>();
    const roots: ParentNode[] = [document];
    let looked = 0;
    for (const root of roots) {
      for (const element of root.querySelectorAll<HTMLElement>('*')) {
        if (++looked > MOST_ELEMENTS || controls.size >= MOST_CONTROLS) return controls;
        const shadow = shadows.get(element) ?? element.shadowRoot;
        if (shadow instanceof ShadowRoot) roots.push(shadow);
        if (!isControl(element)) continue;
        const control = describe(element);
        const count = (counts.get(control.signature) ?? 0) + 1;
        counts.set(control.signature, count);
        controls.set(element, { ...control, signature: `${control.signature}|${count}` });
      }
    }
    return controls;
  };
}
