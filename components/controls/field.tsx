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
