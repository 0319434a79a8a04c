import { ChevronRight } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';

interface FoldProps {
  title: string;
  /** A few words on what is inside, shown beside the title. */
  note?: string;
  open?: boolean;
  children: ComponentChildren;
}

export function Fold({ title, note, open, children }: FoldProps): VNode {
  return (
    <details class="fold" open={open}>
      <summary>
        <ChevronRight aria-hidden />
        <span class="grow">{title}</span>
        {note && <span class="tag">{note}</span>}
      </summary>
      <div class="stack">{children}</div>
    </details>
  );
}
