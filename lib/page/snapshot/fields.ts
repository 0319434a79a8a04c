import { isSecretField } from '../secret-fields';
import type { StartTag } from './start-tag';

/** What these hold is their attribute, or a file name that cannot be put back. */
const NOT_TYPED = /^(hidden|submit|reset|button|image|file|checkbox|radio)$/;
const NAMING = /^(type|name|id|class|autocomplete)$/;
const SHORTEST_MIRRORED = 3;

/** Leaves a secret field's value out, also where a script has copied it into another attribute. */
export function withholdSecret(tag: StartTag, field: Element & { value: string }): boolean {
  if (!isSecretField(field)) return false;
  const { value } = field;
  for (const held of new Set([value, tag.attributes.get('value')])) {
    if (held) tag.state.secrets.push(held);
  }
  tag.attributes.delete('value');
  if (value.length < SHORTEST_MIRRORED) return true;
  for (const [name, text] of tag.attributes) {
    if (!NAMING.test(name) && text.includes(value)) tag.attributes.delete(name);
  }
  return true;
}

export function describeInput(tag: StartTag, input: HTMLInputElement): void {
  if (withholdSecret(tag, input)) return;
  if (/^(checkbox|radio)$/.test(input.type)) tag.toggle('checked', input.checked);
  else if (!NOT_TYPED.test(input.type) && input.value !== input.defaultValue) {
    tag.attributes.set('value', input.value);
  }
}

/** A drop-down list with nothing chosen would show its first option once it is saved. */
export function emptyChoice({ selectedIndex, multiple, size }: HTMLSelectElement): string {
  return selectedIndex < 0 && !multiple && size < 2 ? '<option hidden selected></option>' : '';
}

export function describeOption(tag: StartTag, option: HTMLOptionElement): void {
  tag.toggle('selected', option.selected);
}
