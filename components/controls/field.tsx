import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';

/** Ties a control to its label, help and problem. */
export interface ControlProps {
  id: string;
  'aria-describedby'?: string;
  'aria-invalid'?: boolean;
}

interface FieldProps {
  label: string;
  help?: ComponentChildren;
  problem?: string;
  class?: string;
  children(control: ControlProps): ComponentChildren;
}

export function Field({ label, help, problem, class: more = '', children }: FieldProps): VNode {
  const id = useId();
  const note = problem ?? help;
  return (
    <div class={`field ${more}`}>
      <label for={id}>{label}</label>
      {children({
        id,
        'aria-describedby': note ? `${id}-note` : undefined,
        'aria-invalid': problem ? true : undefined,
      })}
      {note && (
        <p id={`${id}-note`} class={problem ? 'problem' : 'muted small'} aria-live="polite">
          {note}
        </p>
      )}
    </div>
  );
}

interface CheckboxProps {
  label: string;
  help?: string;
  checked: boolean;
  onChange(checked: boolean): void;
}

export function Checkbox({ label, help, checked, onChange }: CheckboxProps): VNode {
  const id = useId();
  return (
    <div class="field check">
      <input
        id={id}
        type="checkbox"
        checked={checked}
        aria-describedby={help && `${id}-note`}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
      <label for={id}>{label}</label>
      {help && (
        <p id={`${id}-note`} class="muted small">
          {help}
        </p>
      )}
    </div>
  );
}

const TEXT_INPUT = { type: 'text', autocomplete: 'off' } as const;
const SECRET_INPUT = { type: 'password', autocomplete: 'new-password' } as const;

interface TextFieldProps extends Omit<FieldProps, 'children'> {
  value: string;
  onInput(value: string): void;
  placeholder?: string;
  /** Hidden as it is typed, and not filled in from saved passwords. */
  secret?: boolean;
}

export function TextField(props: TextFieldProps): VNode {
  const { value, onInput, placeholder, secret, ...field } = props;
  return (
    <Field {...field}>
      {(control) => (
        <input
          {...control}
          {...(secret ? SECRET_INPUT : TEXT_INPUT)}
          spellcheck={false}
          value={value}
          placeholder={placeholder}
          onInput={({ currentTarget }) => onInput(currentTarget.value)}
        />
      )}
    </Field>
  );
}
