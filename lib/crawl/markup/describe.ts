import type { FoundLink } from '../link';
import { attribute, descendants, type MarkupElement } from './element';

const LONGEST_TEXT = 100;
const MOST_PARTS = 12;
const TEXT_ATTRIBUTES = /^(?:title|aria-label|alt|data-(?:tooltip|(?:bs-)?original-title))$/;
const ICON_ATTRIBUTES = /^(?:class|id|src|href|xlink:href|name|icon|data-(?:icon|testid|action))$/;
const SIGN_OUT_ICON =
  /(?<![a-z])(?:(?:log|sign)[-_]?(?:out|off)|power[-_]off|box-arrow-right|right-from-bracket)/i;
const DELETE_ICON = /(?<![a-z])(?:trash|delete|remove)(?![a-z])(?![-_](?:margin|padding|border))/i;
const METHOD_ATTRIBUTE = /^data-(?:turbo-|ajax-|request-)?method$/;
const METHOD_IN_NAME = /^(?:data-)?hx-(post|put|patch|delete)$/;

function tidy(text: string | null): string {
  return (text ?? '').slice(0, 1000).replace(/\s+/g, ' ').trim().slice(0, LONGEST_TEXT);
}

function iconMeaning(name: string, value: string): string {
  // Of an image or a sprite only the last name says what it shows.
  const icon =
    name === 'src' || name.endsWith('href') ? value.slice(-60).replace(/.*[/#]/, '') : value;
  if (SIGN_OUT_ICON.test(icon)) return 'sign out';
  return DELETE_ICON.test(icon) ? 'delete' : '';
}

/** Everything that tells a person what a control does, one text to a line. */
export function labelOf(control: MarkupElement): string {
  const texts = new Set([tidy(control.textContent)]);
  if (control.localName === 'input') texts.add(tidy(control.getAttribute('value')));
  const read = (part: MarkupElement): void => {
    for (const name of part.getAttributeNames()) {
      if (TEXT_ATTRIBUTES.test(name)) texts.add(tidy(part.getAttribute(name)));
      else if (ICON_ATTRIBUTES.test(name) && !(part === control && name.endsWith('href'))) {
        texts.add(iconMeaning(name, attribute(part, name)));
      }
    }
  };
  read(control);
  let parts = 0;
  for (const part of descendants(control)) {
    if (++parts > MOST_PARTS) break;
    read(part);
  }
  texts.delete('');
  return [...texts].join('\n');
}

/** The method other than GET that a script will use in place of following the link. */
export function overridingMethod(control: MarkupElement): string | undefined {
  for (const name of control.getAttributeNames()) {
    const method = METHOD_ATTRIBUTE.test(name)
      ? attribute(control, name).toLowerCase()
      : METHOD_IN_NAME.exec(name)?.[1];
    if (method && method !== 'get') return method;
  }
  return undefined;
}

export function marksOf(control: MarkupElement): NonNullable<FoundLink['marks']> {
  const confirms = control
    .getAttributeNames()
    .some(
      (name) =>
        name.includes('confirm') ||
        (/^(?:onclick|onsubmit|class)$/.test(name) &&
          /confirm(?!ed)/i.test(attribute(control, name))),
    );
  return [
    ...(confirms ? (['confirm'] as const) : []),
    ...(overridingMethod(control) ? (['method-override'] as const) : []),
  ];
}
