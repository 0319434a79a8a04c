import type { LucideIcon } from 'lucide-preact';
import type { ButtonHTMLAttributes, VNode } from 'preact';

interface ButtonProps extends Omit<ButtonHTMLAttributes<HTMLButtonElement>, 'class' | 'size'> {
  variant?: 'primary' | 'danger' | 'quiet';
  size?: 'small' | 'large';
  icon?: LucideIcon;
  /** The name of a button that shows only its icon. */
  label?: string;
  /** Ignores presses but, unlike `disabled`, keeps the keyboard's focus. */
  busy?: boolean;
  class?: string;
}

export function Button(props: ButtonProps): VNode {
  const { variant, size, icon: Icon, label, busy, children, class: more, ...rest } = props;
  const classes = ['button', variant, size, !children && 'icon-only', more];
  return (
    <button
      type="button"
      class={classes.filter(Boolean).join(' ')}
      aria-label={label}
      title={label}
      aria-disabled={busy || undefined}
      {...rest}
      onClick={busy ? (event) => event.preventDefault() : rest.onClick}
    >
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}
