import type { Edit } from './edits';
import { SHORTEST_DISTINCTIVE } from './values';

export const WINDOW = SHORTEST_DISTINCTIVE;
/** Each character is shifted out of the 32-bit hash after exactly one window. */
const SHIFT = 32 / WINDOW;
const FILTER_BITS = 20;

/** One way in which a secret may be written. */
export interface Form {
  /** A hash of its last characters, because tokens of one kind often start alike. */
  ending: number;
  length: number;
  replacement: string;
}

const slotOf = (hash: number) => Math.imul(hash, 0x9e3779b1) >>> (32 - FILTER_BITS);

export function endingOf(written: string): number {
  let hash = 0;
  for (let at = written.length - WINDOW; at < written.length; at++) {
    hash = (hash << SHIFT) ^ written.charCodeAt(at);
  }
  return hash;
}

/** Finds any number of forms in one pass over a text. */
export class FormIndex<Known extends Form> {
  private readonly slots = new Map<number, Known[]>();
  private filter: Uint8Array | undefined;

  /** `isForm` has the last word on a piece of text that ends as the form does. */
  constructor(private readonly isForm: (form: Known, piece: string) => boolean) {}

  get isEmpty(): boolean {
    return !this.filter;
  }

  add(form: Known): void {
    const slot = slotOf(form.ending);
    this.filter ??= new Uint8Array(1 << FILTER_BITS);
    this.filter[slot] = 1;
    this.slots.set(slot, [...(this.slots.get(slot) ?? []), form]);
  }

  remove(written: string): void {
    const slot = slotOf(endingOf(written));
    const forms = this.slots.get(slot) ?? [];
    const at = forms.findIndex((form) => this.isForm(form, written));
    if (at >= 0) forms.splice(at, 1);
    if (forms.length === 0) this.slots.delete(slot);
  }

  find(text: string): Edit[] {
    const { filter } = this;
    const edits: Edit[] = [];
    if (!filter) return edits;
    let hash = 0;
    for (let end = 1; end <= text.length; end++) {
      hash = (hash << SHIFT) ^ text.charCodeAt(end - 1);
      const slot = slotOf(hash);
      if (filter[slot] === 0) continue;
      for (const form of this.slots.get(slot) ?? []) {
        const start = end - form.length;
        if (form.ending === hash && start >= 0 && this.isForm(form, text.slice(start, end)))
          edits.push({ start, end, text: form.replacement });
      }
    }
    return edits;
  }
}
