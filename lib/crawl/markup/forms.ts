import { withoutFragment } from '../../text/fragment';
import type { FoundLink, PostBody } from '../link';
import { labelOf, marksOf } from './describe';
import { attribute, descendants, hasAttribute, type MarkupElement, type Resolve } from './element';

type Field = [name: string, value: string];

export const URL_ENCODED = 'application/x-www-form-urlencoded';
const BOUNDARY = '----DraglineFormBoundary';
const MOST_BUTTONS = 20;

function typeOf(control: MarkupElement): string {
  const type = attribute(control, 'type').toLowerCase();
  if (control.localName === 'button') return type || 'submit';
  return control.localName === 'input' ? type || 'text' : control.localName;
}

function isSubmitButton(control: MarkupElement): boolean {
  return /^(?:submit|image)$/.test(typeOf(control));
}

export function isPasswordField(control: MarkupElement): boolean {
  return typeOf(control) === 'password';
}

/** One password to give, rather than a new one to choose or an old one to change. */
export function isSignIn(passwordFields: MarkupElement[]): boolean {
  const [field, another] = passwordFields;
  return Boolean(field && !another && !attribute(field, 'autocomplete').includes('new-password'));
}

function selectedValues(select: MarkupElement): string[] {
  const options = [...descendants(select)].filter(({ localName }) => localName === 'option');
  const selected = options.filter((option) => hasAttribute(option, 'selected'));
  const first = options.find((option) => !hasAttribute(option, 'disabled'));
  const chosen = hasAttribute(select, 'multiple') ? selected : [selected.at(-1) ?? first];
  return chosen.flatMap((option) =>
    option && !hasAttribute(option, 'disabled')
      ? [option.getAttribute('value') ?? option.textContent?.trim() ?? '']
      : [],
  );
}

/** Values come from the markup, so nothing that a person typed is ever sent. */
function defaultFields(control: MarkupElement, submitter?: MarkupElement): Field[] {
  const name = attribute(control, 'name');
  const type = typeOf(control);
  if (!name || /^(?:button|reset|file)$/.test(type)) return [];
  if (isSubmitButton(control) && control !== submitter) return [];
  if (type === 'image') return ['x', 'y'].map((axis) => [`${name}.${axis}`, '0']);
  if (type === 'select') return selectedValues(control).map((value) => [name, value]);
  if (type === 'textarea') return [[name, control.textContent ?? '']];
  if (type !== 'checkbox' && type !== 'radio') return [[name, attribute(control, 'value')]];
  return hasAttribute(control, 'checked') ? [[name, control.getAttribute('value') ?? 'on']] : [];
}

/** Only ASCII is escaped here: resolving the query encodes the rest as the document would. */
function encodeFields(fields: Field[], resolve: Resolve): string {
  const escapeAscii = (text: string): string =>
    text
      .replace(/\r?\n/g, '\r\n')
      .replace(/[^\u0080-\uffff]+/g, (ascii) =>
        new URLSearchParams({ '': ascii }).toString().slice(1),
      );
  const query = fields.map((field) => field.map(escapeAscii).join('=')).join('&');
  return resolve(`http://localhost/?${query}`)?.split('?')[1] ?? '';
}

function multipart(fields: Field[]): PostBody {
  const parts = fields.map(
    ([name, value]) =>
      `--${BOUNDARY}\r\nContent-Disposition: form-data; name="${name.replace(/["\r\n]/g, encodeURIComponent)}"\r\n\r\n${value}\r\n`,
  );
  const contentType = `multipart/form-data; boundary=${BOUNDARY}`;
  return { contentType, body: `${parts.join('')}--${BOUNDARY}--\r\n` };
}

/** The request that each of a form's buttons sends. A form that takes a password is left alone. */
export function formLinks(
  form: MarkupElement,
  allControls: MarkupElement[],
  pageUrl: string,
  resolve: Resolve,
): FoundLink[] {
  if (allControls.some(isPasswordField)) return [];
  const controls = allControls.filter((control) => !hasAttribute(control, 'disabled'));
  const buttons = controls.filter(isSubmitButton).slice(0, MOST_BUTTONS);

  return (buttons.length > 0 ? buttons : [undefined]).flatMap((button): FoundLink[] => {
    const setting = (name: string): string =>
      (button?.getAttribute(`form${name}`) ?? attribute(form, name)).trim();
    const method = setting('method').toLowerCase();
    const action = withoutFragment(resolve(setting('action') || pageUrl) ?? '');
    if (!action || method === 'dialog') return [];

    const fields = controls.flatMap((control) => defaultFields(control, button));
    const query = encodeFields(fields, resolve);
    const marks = [...marksOf(form), ...(button ? marksOf(button) : [])];
    const link = { source: 'form' as const, label: button && labelOf(button), marks };
    if (method !== 'post') return [{ ...link, url: action.split('?')[0] + (query && `?${query}`) }];
    const isMultipart = setting('enctype').toLowerCase() === 'multipart/form-data';
    const post = isMultipart ? multipart(fields) : { contentType: URL_ENCODED, body: query };
    return [{ ...link, url: action, post }];
  });
}
