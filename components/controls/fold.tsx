import { ChevronRight } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';

interface FoldProps {
  title: string;
  /** A few words on what is inside, shown beside the title. */
  note?: string;
  /** How it starts. */
  open?: boolean;
  /** Rendered only while unfolded. */
  children: ComponentChildren;
}

export function Fold({ title, note, open = false, children }: FoldProps): VNode {
  const [isOpen, setOpen] = useState(open);
  return (
    <details
      class="fold"
      open={isOpen}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>
        <ChevronRight aria-hidden />
        <span class="grow">{title}</span>
        {note && <span class="tag">{note}</span>}
      </summary>
      {isOpen && <div class="stack">{children}</div>}
    </details>
  );
}
