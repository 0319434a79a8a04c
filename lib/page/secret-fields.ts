import {
  isCardNumber,
  isDistinctive,
  isFormSecret,
  isSecretInTextarea,
  isSecretUnder,
  NAMING_ATTRIBUTES,
} from '../capture/redact/values';

const SECRET_AUTOCOMPLETE = /\b(current-password|new-password|one-time-code|cc-number|cc-csc)\b/i;
const TYPED = /^(text|textarea|tel|number|search|url|email)$/;

/** A reveal button changes a field's type or swaps the field, so both are remembered. */
const passwordFields = new WeakSet<Element>();
const lastPasswords = new Map<string, string>();

type Field = HTMLInputElement | HTMLTextAreaElement;

function rememberPasswordField(field: HTMLInputElement): void {
  passwordFields.add(field);
  if (field.value) lastPasswords.set(field.name || field.id, field.value);
}

export function passwordsSeen(): string[] {
  return [...lastPasswords.values()];
}

function holdsPassword({ name, id, value, type }: Field): boolean {
  if (!value) return false;
  if (lastPasswords.get(name || id) === value) return true;
  // A user name may equal a weak password, and is no secret for that.
  return (type === 'hidden' || isDistinctive(value)) && passwordsSeen().includes(value);
}

function isNamedSecret(field: Field): boolean {
  // `labels` walks the whole document, so it is asked of filled fields only.
  const names = NAMING_ATTRIBUTES.map((it) => field.getAttribute(it));
  if (field.value) names.push(field.labels?.[0]?.textContent ?? null);
  const isSecret = field.type === 'textarea' ? isSecretInTextarea : isSecretUnder;
  return names.some((name) => name && isSecret(name, field.value));
}

function isMasked(field: Field): boolean {
  const mask = getComputedStyle(field).getPropertyValue('-webkit-text-security');
  return mask !== '' && mask !== 'none';
}

/** Whether the element is a field that holds a password, a one-time code, a card or a token. */
export function isSecretField(element: Element): boolean {
  if (element.localName !== 'input' && element.localName !== 'textarea') return false;
  const field = element as Field;
  if (field.type === 'password' || passwordFields.has(field)) {
    rememberPasswordField(field as HTMLInputElement);
    return true;
  }
  if (field.type === 'hidden') {
    return isFormSecret(field.name || field.id, field.value) || holdsPassword(field);
  }
  if (!TYPED.test(field.type)) return false;
  return (
    SECRET_AUTOCOMPLETE.test(field.getAttribute('autocomplete') ?? '') ||
    isCardNumber(field.value) ||
    holdsPassword(field) ||
    isNamedSecret(field) ||
    (field.value !== '' && isMasked(field))
  );
}
