import { Parser } from 'htmlparser2';
import type { DocumentSnapshot, Snapshot } from '../../page/snapshot/format';

const INLINE = new Set(
  `a abbr b bdi bdo big cite code data del dfn em font i ins kbd label mark q s samp slot small span
  strike strong sub sup time tt u var wbr`.split(/\s+/),
);
export const NEVER_SHOWN = new Set(['script', 'style', 'noscript', 'noframes', 'iframe', 'title']);

export function rawMarkup({ markup, references }: DocumentSnapshot): string {
  return markup.map((part, at) => part + (references[at]?.raw ?? '')).join('');
}

/** Whether the markup alone says that nothing in this element is shown. */
export function isConcealed(name: string, attributes: Record<string, string | undefined>): boolean {
  if (name === 'template') return attributes.shadowrootmode === undefined;
  if (name === 'dialog') return attributes.open === undefined;
  if (name === 'input' && attributes.type?.toLowerCase() === 'hidden') return true;
  if (NEVER_SHOWN.has(name) || attributes.hidden !== undefined) return true;
  return attributes.style !== undefined && /(^|;)\s*display:\s*none/i.test(attributes.style);
}

function documentText(document: DocumentSnapshot): string {
  const pieces: string[] = [];
  let concealedDepth = 0;
  const parser = new Parser({
    onopentag(name, attributes) {
      if (concealedDepth > 0 || (name !== 'body' && isConcealed(name, attributes)))
        concealedDepth++;
      else if (!INLINE.has(name)) pieces.push('\n');
      const isText =
        name === 'input' && !/^(checkbox|radio|password)$/i.test(attributes.type ?? '');
      if (isText && concealedDepth === 0) pieces.push(attributes.value ?? '');
    },
    ontext(text) {
      if (concealedDepth === 0) pieces.push(text.replace(/\s+/g, ' '));
    },
    onclosetag(name) {
      if (concealedDepth > 0) concealedDepth--;
      else if (!INLINE.has(name)) pieces.push('\n');
    },
  });
  parser.end(rawMarkup(document));
  return pieces.join('');
}

/** The words that a page and its frames show, with a line for each block. */
export function pageText(snapshot: Snapshot): string {
  const text = snapshot.documents.map(documentText).join('\n');
  return text.replace(/\s{2,}/g, (gap) => (gap.includes('\n') ? '\n' : ' ')).trim();
}
