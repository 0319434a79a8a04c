import type { ComponentChildren, TargetedKeyboardEvent, VNode } from 'preact';
import { useId } from 'preact/hooks';
import { moveFocusByArrow } from './arrow-keys';

interface TabsProps<Id extends string> {
  label: string;
  tabs: { id: Id; label: string }[];
  selected: Id;
  onSelect(id: Id): void;
  /** The selected tab's content. */
  children: ComponentChildren;
}

export function Tabs<Id extends string>(props: TabsProps<Id>): VNode {
  const { label, tabs, selected, onSelect, children } = props;
  const prefix = useId();
  const onKeyDown = (event: TargetedKeyboardEvent<HTMLElement>) =>
    moveFocusByArrow(event, 'ArrowLeft', 'ArrowRight')?.click();
  return (
    <div class="stack">
      <div class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
        {tabs.map((tab) => (
          <button
            key={tab.id}
            id={`${prefix}-${tab.id}`}
            type="button"
            role="tab"
            aria-selected={tab.id === selected}
            aria-controls={prefix}
            tabIndex={tab.id === selected ? 0 : -1}
            onClick={() => onSelect(tab.id)}
          >
            {tab.label}
          </button>
        ))}
      </div>
      <div id={prefix} class="stack" role="tabpanel" aria-labelledby={`${prefix}-${selected}`}>
        {children}
      </div>
    </div>
  );
}
