import { allRoots } from '../roots';
import { isSecretField } from '../secret-fields';

const FIELDS =
  'input:not([type=hidden],[type=submit],[type=button],[type=image],[type=reset]), select, textarea';
const YELLOW = { backgroundColor: '#ffff00', color: '#000', boxShadow: '0 0 0 3px #ffff00' };

type Field = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

export type FormKind = 'login' | 'all';

export interface FormState {
  isPresent: boolean;
  isSubmitted: boolean;
  secrets: string[];
}

interface Form {
  signature: string;
  fields: Field[];
}

let shown: { fields: Set<Field>; marks: Animation[]; stop: AbortController } | undefined;
let edited: Field | undefined;
let isSubmitted = false;

/** Fields outside any form, as scripted applications have them, count as one form. */
function visibleForms(kind: FormKind): Form[] {
  const groups = new Map<Node, Field[]>();
  for (const root of allRoots(document)) {
    for (const field of root.querySelectorAll<Field>(FIELDS)) {
      if (field.disabled || !field.checkVisibility()) continue;
      const owner = field.form ?? document;
      if (!groups.get(owner)?.push(field)) groups.set(owner, [field]);
    }
  }
  return [...groups]
    .filter(
      ([owner, fields]) =>
        fields.some(({ type }) => type === 'password') || (kind === 'all' && owner !== document),
    )
    .map(([, fields]) => ({
      fields,
      // Not its action, which often names the page that it stands on.
      signature: `${location.host} ${fields.map(({ type, name }) => `${type}:${name}`).join(' ')}`,
    }));
}

export function formSignatures(kind: FormKind): string[] {
  return visibleForms(kind).map(({ signature }) => signature);
}

/**
 * Marks the fields of these forms, and of any sign-in form that has replaced them. An animation
 * does it, which neither the page's CSP nor a snapshot sees.
 */
export function markForms(signatures: string[], isSignIn: boolean): FormState {
  const fields = [
    ...visibleForms('all').filter(({ signature }) => signatures.includes(signature)),
    ...(isSignIn ? visibleForms('login') : []),
  ].flatMap((form) => form.fields);
  if (fields.some((field) => !shown?.fields.has(field))) {
    unmarkForms();
    const stop = new AbortController();
    const options = { signal: stop.signal, capture: true };
    for (const field of fields) {
      field.addEventListener(
        'input',
        () => {
          edited = field;
        },
        options,
      );
      field.form?.addEventListener(
        'submit',
        () => {
          isSubmitted = true;
        },
        options,
      );
    }
    const marks = fields.map((field) => field.animate([YELLOW, YELLOW], { fill: 'both' }));
    shown = { fields: new Set(fields), marks, stop };
    fields[0]?.scrollIntoView({ block: 'center' });
  }
  const secrets = fields
    .filter(isSecretField)
    .map(({ value }) => value)
    .filter(Boolean);
  return { isPresent: fields.length > 0, isSubmitted, secrets };
}

export function unmarkForms(): void {
  for (const mark of shown?.marks ?? []) mark.cancel();
  shown?.stop.abort();
  shown = undefined;
  edited = undefined;
  isSubmitted = false;
}

/** Sends the form that the user has filled in and not sent. */
export function submitEditedForm(): void {
  const form = edited?.isConnected && !isSubmitted ? edited.form : null;
  if (!form) return;
  const button = [...form.elements].find((it) => it.matches('[type=submit], button:not([type])'));
  HTMLFormElement.prototype.requestSubmit.call(form, button as HTMLElement | undefined);
}

/** Whether the page's one form is for a one-time code. */
export function asksForCode(): boolean {
  const fields = visibleForms('all').flatMap((form) => form.fields);
  return (
    fields.length <= 8 &&
    fields.some((field) => isSecretField(field) || /^(otp|code|token)$/i.test(field.name))
  );
}
