import type { LucideIcon } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  /** What would fill it. */
  children?: ComponentChildren;
  actions?: ComponentChildren;
}

export function EmptyState({ icon: Icon, title, children, actions }: EmptyStateProps): VNode {
  return (
    <div class="empty">
      <div class="empty-mark">
        <Icon aria-hidden />
      </div>
      <strong>{title}</strong>
      {children && <p class="muted small">{children}</p>}
      {actions && <div class="row wrap">{actions}</div>}
    </div>
  );
}
