import { isCardNumber, isDistinctive } from '../../capture/redact/values';
import { allRoots, type Root } from '../roots';
import { isSecretField, passwordsSeen } from '../secret-fields';

/** Several means, since a page's `!important` overrides an animation. */
const BLACK = {
  filter: 'brightness(0)',
  backgroundColor: '#000',
  boxShadow: 'inset 0 0 0 2000px #000',
  color: 'transparent',
};
/** The veil lifts by itself if nobody comes to lift it. */
const LONGEST_MS = 60_000;

let veils: Animation[] = [];

/** Elements that show one of `secrets` as text, as some reveal buttons and card previews do. */
function showing(root: Root, secrets: string[]): Element[] {
  const elements: Element[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (secrets.length > 0 && walker.nextNode()) {
    const { nodeValue, parentElement } = walker.currentNode;
    const text = nodeValue?.trim() ?? '';
    const isSecret = secrets.some((secret) =>
      isDistinctive(secret)
        ? text.includes(secret) || (isCardNumber(secret) && isCardNumber(text))
        : text === secret && /\P{L}/u.test(secret),
    );
    if (isSecret && parentElement) elements.push(parentElement);
  }
  return elements;
}

/** Chromium hides all scrollbars for a full-page picture, and shows them again only once restyled. */
function restoreScrollbars(): void {
  const root = document.documentElement;
  const restyling = root.animate({ scrollbarColor: ['#000 #000', '#000 #000'] }, LONGEST_MS);
  // Styles alone, twice: a layout in between would make this a long task.
  getComputedStyle(root).getPropertyValue('scrollbar-color');
  restyling.cancel();
  getComputedStyle(root).getPropertyValue('scrollbar-color');
}

/**
 * Paints over this document's secrets, or stops doing so. An animation follows its element through
 * scrolling and layout, and changes nothing in the DOM.
 */
export function veilSecrets(isOn: boolean): void {
  for (const veil of veils) veil.cancel();
  veils = [];
  if (!isOn) {
    restoreScrollbars();
    return;
  }
  const roots = allRoots(document);
  const fields = roots
    .flatMap((root) => [...root.querySelectorAll<HTMLInputElement>('input, textarea')])
    .filter((field) => field.type !== 'hidden' && isSecretField(field) && field.value !== '');
  const secrets = [...fields.map(({ value }) => value), ...passwordsSeen()];
  veils = [...fields, ...roots.flatMap((root) => showing(root, secrets))].map((element) =>
    element.animate([BLACK, BLACK], LONGEST_MS),
  );
}
