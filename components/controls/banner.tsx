import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import type { Tone } from './tone';

const ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  good: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

interface BannerProps {
  tone?: Tone;
  children: ComponentChildren;
  actions?: ComponentChildren;
}

export function Banner({ tone = 'neutral', children, actions }: BannerProps): VNode {
  const Icon = ICONS[tone];
  return (
    <div class="banner" data-tone={tone} role={tone === 'danger' ? 'alert' : 'status'}>
      <Icon aria-hidden />
      <div class="stack grow">
        <div>{children}</div>
        {actions && <div class="row wrap">{actions}</div>}
      </div>
    </div>
  );
}

/** Nothing while there is no error. */
export function ErrorBanner({ error }: { error?: string }): VNode | null {
  return error ? <Banner tone="danger">{error}</Banner> : null;
}
