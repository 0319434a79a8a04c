import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

const SPARE_ROWS = 8;

interface VirtualListProps<Item> {
  label: string;
  items: readonly Item[];
  /** In pixels. */
  rowHeight: number;
  /** Any CSS length. A shorter list takes only the room that it needs. */
  maxHeight: string;
  children(item: Item, index: number): ComponentChildren;
}

/** Renders only the rows in view, so its cost does not grow with the list. */
export function VirtualList<Item>(props: VirtualListProps<Item>): VNode {
  const { label, items, rowHeight, maxHeight, children: renderRow } = props;
  const viewport = useRef<HTMLElement>(null);
  const [topRow, setTopRow] = useState(0);
  const [height, setHeight] = useState(0);

  useLayoutEffect(() => {
    const element = viewport.current as HTMLElement;
    const measure = () => setHeight(element.clientHeight);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);

  const rowsInView = Math.ceil(height / rowHeight);
  const first = Math.max(0, Math.min(topRow, items.length - rowsInView) - SPARE_ROWS);
  return (
    <section
      ref={viewport}
      class="virtual-list"
      style={{ maxHeight }}
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
      tabIndex={0}
      onScroll={({ currentTarget }) => setTopRow(Math.floor(currentTarget.scrollTop / rowHeight))}
    >
      <ul style={{ height: `${items.length * rowHeight}px` }}>
        {items.slice(first, first + rowsInView + 2 * SPARE_ROWS).map((item, offset) => (
          <li
            key={first + offset}
            style={{ top: `${(first + offset) * rowHeight}px`, height: `${rowHeight}px` }}
            aria-posinset={first + offset + 1}
            aria-setsize={items.length}
          >
            {renderRow(item, first + offset)}
          </li>
        ))}
      </ul>
    </section>
  );
}
