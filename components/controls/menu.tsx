import type { LucideIcon } from 'lucide-preact';
import type { VNode } from 'preact';
import { useId, useRef, useState } from 'preact/hooks';
import { moveFocusByArrow } from './arrow-keys';
import { Button } from './button';

const MARGIN = 8;

export interface MenuItem {
  label: string;
  help?: string;
  onSelect(): void;
}

interface MenuProps {
  label: string;
  icon: LucideIcon;
  iconOnly?: boolean;
  variant?: 'primary' | 'quiet';
  items: MenuItem[];
}

/** Below its button where it fits, and always inside the window. */
function place(menu: HTMLElement, button: HTMLElement): void {
  const { left, bottom } = button.getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const within = (wanted: number, room: number) =>
    `${Math.max(MARGIN, Math.min(wanted, room - MARGIN))}px`;
  menu.style.left = within(left, clientWidth - menu.offsetWidth);
  menu.style.top = within(bottom + 4, clientHeight - menu.offsetHeight);
}

export function Menu({ label, icon, iconOnly, variant, items }: MenuProps): VNode {
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);
  const [isOpen, setOpen] = useState(false);

  function toggle(button: HTMLElement): void {
    if (!menu.current?.togglePopover()) return;
    place(menu.current, button);
    menu.current.querySelector('button')?.focus();
  }

  return (
    <>
      <Button
        icon={icon}
        variant={variant}
        label={iconOnly ? label : undefined}
        aria-haspopup="menu"
        aria-expanded={isOpen}
        popovertarget={id}
        onClick={(event) => {
          // Opened by hand, so that it is placed before it is first painted.
          event.preventDefault();
          toggle(event.currentTarget);
        }}
      >
        {!iconOnly && label}
      </Button>
      <div
        ref={menu}
        id={id}
        class="menu"
        popover="auto"
        role="menu"
        aria-label={label}
        onToggle={({ newState }) => setOpen(newState === 'open')}
        onKeyDown={(event) => {
          if (event.key === 'Tab') event.currentTarget.hidePopover();
          moveFocusByArrow(event, 'ArrowUp', 'ArrowDown');
        }}
      >
        {items.map((item, index) => (
          <button
            key={item.label}
            type="button"
            role="menuitem"
            aria-label={item.label}
            aria-describedby={item.help && `${id}-${index}`}
            onClick={() => {
              menu.current?.hidePopover();
              item.onSelect();
            }}
          >
            <strong>{item.label}</strong>
            <span id={`${id}-${index}`} class="muted small">
              {item.help}
            </span>
          </button>
        ))}
      </div>
    </>
  );
}
