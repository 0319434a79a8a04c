import type { VNode } from 'preact';
import { formatCount } from '../../lib/text/amounts';

interface ChipsProps<Id extends string> {
  label: string;
  chips: { id: Id; label: string; count: number }[];
  selected: Id;
  onSelect(id: Id): void;
}

/** Picks which part of a list is shown. */
export function Chips<Id extends string>(props: ChipsProps<Id>): VNode {
  return (
    <fieldset class="chips" aria-label={props.label}>
      {props.chips.map(({ id, label, count }) => (
        <button
          key={id}
          type="button"
          aria-pressed={id === props.selected}
          onClick={() => props.onSelect(id)}
        >
          {label} <span>{formatCount(count)}</span>
        </button>
      ))}
    </fieldset>
  );
}
