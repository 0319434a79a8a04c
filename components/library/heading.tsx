import { ArrowLeft } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

interface HeadingProps {
  title: string;
  back?: { href: string; label: string };
  /** Stands beside the title. */
  badge?: ComponentChildren;
  actions?: ComponentChildren;
  /** A line of facts under the title. */
  children?: ComponentChildren;
}

/** A screen's title. It names the tab too, and takes the focus that the last screen left behind. */
export function Heading({ title, back, badge, actions, children }: HeadingProps): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    document.title = `${title} · Dragline`;
  }, [title]);
  useEffect(() => {
    const focused = document.activeElement;
    const isLost = focused === document.body || !focused?.checkVisibility();
    if (isLost) heading.current?.focus();
  }, []);
  return (
    <div class="heading">
      {back && (
        <a class="back row small" href={back.href}>
          <ArrowLeft aria-hidden />
          <span class="truncate">{back.label}</span>
        </a>
      )}
      <div class="stack tight">
        <div class="row">
          <h1 ref={heading} tabIndex={-1} dir="auto">
            {title}
          </h1>
          {badge}
        </div>
        {children && <div class="facts muted">{children}</div>}
      </div>
      {actions && <div class="row wrap">{actions}</div>}
    </div>
  );
}
