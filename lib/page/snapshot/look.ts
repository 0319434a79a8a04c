import { computedValues, matches } from './dom';

const sides = (property: string): string[] =>
  ['top', 'right', 'bottom', 'left'].map((side) => property + side);

const PLACE = ['display', 'position', 'opacity', 'visibility', 'transform', ...sides('')];
const LOOK = [
  ...PLACE,
  ...sides('margin-'),
  ...sides('padding-'),
  ...sides('border-'),
  ...'width height float flex color background border-radius box-shadow list-style font-family font-size font-style font-weight line-height text-align text-decoration text-transform vertical-align white-space'.split(
    ' ',
  ),
];

function declarations(element: Element, properties: string[]): string {
  const computed = computedValues(element);
  return properties.map((name) => `${name}:${computed(name)}`).join(';');
}

/** How an element looks now, for one that the page's selectors may not match once it is saved. */
export function pinnedLook(element: Element): string {
  return declarations(element, LOOK);
}

/** Only a script can open a modal dialog or a popover, so a saved page imitates them with styles. */
export function topLayerLook(element: Element): string | undefined {
  if (!matches(element, 'dialog:modal, :popover-open')) return undefined;
  const backdrop = getComputedStyle(element, '::backdrop').backgroundColor;
  const shadows = [getComputedStyle(element).boxShadow, `0 0 0 100vmax ${backdrop}`];
  return [
    declarations(element, [...PLACE, 'max-width', 'max-height', 'overflow']),
    `box-shadow:${shadows.filter((shadow) => shadow !== 'none').join()}`,
    'z-index:2147483647',
  ].join(';');
}
